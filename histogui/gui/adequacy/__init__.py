"""A smear's adequacy: the reader confirms or rejects groups of nuclei, against the rule of six."""

from functools import partial

from histogui.gui.adequacy.round import Round
from histogui.gui.adequacy.views import AdequacyBar, AdequacySection, GroupOutlines
from histogui.gui.review import ReviewPage
from histogui.gui.shell.actions import Action
from histogui.gui.state.observable import derived
from histogui.gui.summary import SummaryPanel
from histogui.gui.viewer.canvas import Viewer
from histogui.gui.workbench import Workbench


def plug_in(bench: Workbench) -> None:
    going, viewer, active = bench.part(Round), bench.part(Viewer), bench.part(ReviewPage).active
    bench.part(SummaryPanel).add_section(AdequacySection(bench), first=True)
    bench.part(ReviewPage).add("centre", AdequacyBar(bench), stretch=0)
    viewer.add_overlay(GroupOutlines(bench), going.roll, going.in_view, height=6)
    viewer.escaped.listen(lambda _: going.stop())

    some = derived(lambda: bool(active.value and going.roll.value), active, going.roll)
    one = derived(lambda: bool(active.value and going.in_view.value), active, going.in_view)
    actions = (
        Action("Next group", partial(going.step, 1), ("G",), some),
        Action("Previous group", partial(going.step, -1), ("Shift+G",), some),
        Action("Confirm the group", partial(going.judge, True), ("Y",), one),
        Action("Reject the group", partial(going.judge, False), ("X",), one),
    )
    bench.actions.add("Tools", *actions, submenu="Adequacy")
    for action in actions:
        bench.actions[action.title].setAutoRepeat(False)  # a key held down is one verdict
