"""What the analysis found, on the slide: outlines, their colours, gaps and the selection."""

from PySide6.QtCore import Qt

from histogui.gui.detections.coverage import CoverageOverlay
from histogui.gui.detections.gap_legend import GapLegend
from histogui.gui.detections.legend import Legend
from histogui.gui.detections.nuclei import NucleiOverlay
from histogui.gui.detections.selection import SelectionOverlay
from histogui.gui.review import ReviewPage
from histogui.gui.shell.actions import switch
from histogui.gui.state.item import Item
from histogui.gui.viewer.canvas import Corner, Viewer
from histogui.gui.viewer.parts import Pointer
from histogui.gui.workbench import Workbench


def plug_in(bench: Workbench) -> None:
    session, viewer, active = bench.session, bench.part(Viewer), bench.part(ReviewPage).active
    nuclei, shown = bench.part(NucleiOverlay), session.detections_shown
    viewer.add_overlay(bench.part(CoverageOverlay), shown, height=2)
    viewer.add_overlay(nuclei, shown, height=3)
    viewer.add_overlay(SelectionOverlay(bench), shown, height=8)
    viewer.add_widget(Legend(bench), Corner.BOTTOM_LEFT)
    viewer.add_widget(GapLegend(bench), Corner.TOP_RIGHT)
    bench.actions.add(
        "View",
        switch("Show detections", shown, ("D",), active, "circles-three"),
        switch("Fill detections", nuclei.filled, ("F",), active, "circle-half"),
        switch("Show the model’s opinion", session.model_shown, ("H",), active, "eye"),
    )

    def pick(at: Pointer) -> None:
        results = session.results.value
        item = Item.at(results, at.x, at.y) if results else None
        if not at.modifiers & Qt.KeyboardModifier.ControlModifier:
            session.selection.set((item.id,) if item else ())
        elif item:
            session.toggle(item.id)

    viewer.clicked.listen(pick)
