"""The selected nucleus or tile: where it lies, what the model says of it, and why."""

from histogui.gui.inspector.panel import Inspector
from histogui.gui.review import ReviewPage
from histogui.gui.workbench import Workbench


def plug_in(bench: Workbench) -> None:
    bench.part(ReviewPage).add("right", bench.part(Inspector))
