"""Annotations: drawing, selecting, changing and listing them. The keys are QuPath's."""

from functools import partial

from histogui.domain.arrays import Floats
from histogui.domain.drawing import Annotation, Shape
from histogui.gui.drawing.captions import ICONS
from histogui.gui.drawing.describing import describe
from histogui.gui.drawing.grips import REACH_PX, grip_at
from histogui.gui.drawing.painting import AnnotationOverlay
from histogui.gui.drawing.panel import AnnotationList
from histogui.gui.drawing.sheet import Sheet
from histogui.gui.drawing.tools import Click, Drag, Gesture, Trace, Vertices
from histogui.gui.review import ReviewPage
from histogui.gui.shell.actions import Action, switch
from histogui.gui.state.observable import derived
from histogui.gui.viewer.canvas import Viewer
from histogui.gui.viewer.parts import Pointer
from histogui.gui.workbench import Workbench

_TOOLS: dict[Shape, tuple[type[Gesture], str]] = {
    "rectangle": (Drag, "R"),
    "ellipse": (Drag, "O"),
    "polygon": (Vertices, "P"),
    "freehand": (Trace, "Shift+P"),
    "point": (Click, "."),
    "ruler": (Drag, "L"),
}
_GESTURES = {
    "Shift + drag": "Draw a square or circle",
    "Enter, Backspace": "Close a polygon, take back a vertex",
    "Ctrl + click": "Add or remove a vertex",
    "Esc": "Stop drawing, deselect",
}


def plug_in(bench: Workbench) -> None:
    session, sheet = bench.session, bench.part(Sheet)
    viewer, page = bench.part(Viewer), bench.part(ReviewPage)

    def drawn(shape: Shape, points: Floats) -> None:
        sheet.add(sheet.sketch(shape, points))
        if shape != "point":
            viewer.tool.set(viewer.hand)

    def under(at: Pointer) -> Annotation | None:
        reach = REACH_PX / session.camera.value.zoom
        return sheet.marks.value.at(at.x, at.y, reach) if sheet.shown.value else None

    def open_description(at: Pointer) -> None:
        if under(at):
            viewer.hand.abandon()  # the dialog takes the button's release
            describe(bench)

    for shape, (gesture, key) in _TOOLS.items():
        tool = gesture(session, shape, partial(drawn, shape))
        viewer.add_tool(tool, shape.capitalize(), key, ICONS[shape])
    sources = sheet.shown, sheet.marks, sheet.drafts, sheet.selected, session.marked, session.mpp
    viewer.add_overlay(AnnotationOverlay(session, sheet), *sources, height=7)
    viewer.hand.grips.append(lambda at: grip_at(sheet, session.camera.value, at))
    viewer.hand.double_clicked.listen(open_description)
    viewer.clicked.listen(lambda at: sheet.select(under(at)))
    viewer.escaped.listen(lambda _: sheet.let_go())
    page.pin(bench.part(AnnotationList))

    editable = derived(
        lambda: page.active.value and bool(sheet.editable.value), page.active, sheet.editable
    )
    naming = Action("Name and note…", partial(describe, bench), ("Shift+F2",), editable)
    bench.actions.add("Edit", naming)
    bench.actions.add("View", switch("Show annotations", sheet.shown, ("A",), page.active, "tag"))
    for keys, effect in _GESTURES.items():
        bench.actions.describe("Tools", keys, effect)
