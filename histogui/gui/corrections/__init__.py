"""Correcting the outlines of nuclei: add, redraw, split, merge, delete, and vouch for a region."""

from collections.abc import Callable
from functools import partial

from histogui.gui.corrections.bar import CorrectionBar
from histogui.gui.corrections.classifying import Classifying
from histogui.gui.corrections.corrector import Corrector
from histogui.gui.drawing.sheet import Sheet
from histogui.gui.drawing.tools import Trace
from histogui.gui.review import ReviewPage
from histogui.gui.shell.actions import Action, switch
from histogui.gui.state.observable import Value, derived, follow
from histogui.gui.viewer.canvas import Corner, Viewer
from histogui.gui.viewer.parts import Tool
from histogui.gui.workbench import Workbench
from histogui.results import correcting

ADD, REDRAW, SPLIT = "Add a nucleus", "Redraw a nucleus", "Split a nucleus"
MERGE, DELETE = "Merge the selected nuclei", "Delete what is selected"
VOUCH = "Mark the rectangle as fully corrected"

_FACES = {
    ADD: ("Add", "plus-circle"),
    REDRAW: ("Redraw", "pencil-simple"),
    SPLIT: ("Split", "scissors"),
    MERGE: ("Merge", "intersect"),
    DELETE: ("Delete", "trash"),
    VOUCH: ("Fully corrected", "check-square"),
}
_SELECTING = "To merge or delete, click a nucleus and Ctrl + click others."


def plug_in(bench: Workbench) -> None:
    session, corrector, viewer = bench.session, bench.part(Corrector), bench.part(Viewer)
    active, card = bench.part(ReviewPage).active, session.card
    possible = derived(
        lambda: bool(active.value and card.value and card.value.task.unit == "nucleus"),
        active,
        card,
    )
    wanted = Value(False)
    bench.actions.add("Tools", switch("Correct nuclei", wanted, ("E",), possible, "pencil-simple"))
    hints = _add_tools(bench, possible)
    _add_actions(bench, possible)
    viewer.add_overlay(Classifying(bench), session.results, height=4)

    def guide() -> None:
        corrector.outcome.set("")
        if viewer.tool.value in hints:
            wanted.set(True)
            session.detections_shown.set(True)

    line = derived(
        lambda: corrector.outcome.value or hints.get(viewer.tool.value, _SELECTING),
        corrector.outcome,
        viewer.tool,
    )
    bar = CorrectionBar({face: bench.actions[title] for title, face in _FACES.items()}, line)
    viewer.add_widget(bar, Corner.TOP_LEFT)
    follow(lambda: bar.setVisible(wanted.value and possible.value), wanted, possible)
    viewer.tool.on_change(guide)
    corrector.outcome.watch(lambda outcome: wanted.set(wanted.value or bool(outcome)))
    wanted.watch(lambda shown: None if shown else viewer.put_down(*hints))


def _add_tools(bench: Workbench, possible: Value[bool]) -> dict[Tool, str]:
    """Each tool, with what to do with it."""
    session, viewer, correct = bench.session, bench.part(Viewer), bench.part(Corrector).correct
    add = Trace(session, "freehand", partial(correct, correcting.add))
    redraw = Trace(session, "freehand", partial(correct, correcting.redraw))
    split = Trace(session, "polyline", partial(correct, correcting.split))
    for tool, title, key in ((add, ADD, "N"), (redraw, REDRAW, "Shift+N"), (split, SPLIT, "K")):
        viewer.add_tool(tool, title, key, usable=possible)
    return {
        add: "Drag around a nucleus that was missed. Esc goes back to selecting.",
        redraw: "Drag the right outline over the wrong one. Esc goes back to selecting.",
        split: "Drag a line right across the nucleus. Esc goes back to selecting.",
    }


def _add_actions(bench: Workbench, possible: Value[bool]) -> None:
    corrector, sheet = bench.part(Corrector), bench.part(Sheet)
    active, selection = bench.part(ReviewPage).active, bench.session.selection

    def when(holds: Callable[[], object]) -> Value[bool]:
        return derived(lambda: bool(holds()), active, possible, selection, sheet.selected)

    def merge() -> None:
        corrector.correct(correcting.merge, selection.value)

    def delete() -> None:
        if sheet.selected.value:
            sheet.delete()
        else:
            corrector.correct(correcting.delete, selection.value)

    several = when(lambda: possible.value and len(selection.value) > 1)
    chosen = when(
        lambda: active.value if sheet.selected.value else possible.value and selection.value
    )
    bench.actions.add(
        "Tools",
        Action(MERGE, merge, ("J",), several),
        Action(VOUCH, corrector.vouch, ("Shift+E",), possible),
        separate=False,
    )
    bench.actions.add("Edit", Action(DELETE, delete, ("Delete",), chosen), separate=False)
