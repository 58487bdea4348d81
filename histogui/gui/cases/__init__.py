"""The project's cases and their slides, in the left panel."""

from histogui.gui.cases.doubts import Doubts
from histogui.gui.cases.editing import ask_new_case
from histogui.gui.cases.tree import UNCERTAIN_FIRST, CaseTree
from histogui.gui.review import ReviewPage
from histogui.gui.shell.actions import Action, switch
from histogui.gui.workbench import Workbench


def plug_in(bench: Workbench) -> None:
    order = switch(UNCERTAIN_FIRST, bench.part(Doubts).wanted, (), bench.session.model_shown)
    bench.actions.add("Project", order)
    bench.part(ReviewPage).add("left", bench.part(CaseTree), stretch=3)
    bench.actions.add("Project", Action("New case…", lambda: ask_new_case(bench, ())))
