"""How an annotation is listed."""

from histogui.domain.drawing import Annotation, Shape
from histogui.domain.reshaping import size
from histogui.gui.state.session import Session
from histogui.results import wording

ICONS: dict[Shape, str] = {
    "rectangle": "rectangle",
    "ellipse": "circle",
    "polygon": "polygon",
    "freehand": "scribble-loop",
    "point": "map-pin",
    "ruler": "ruler",
    "polyline": "line-segments",
}
_LEAST_MM2 = 0.1


def title(annotation: Annotation) -> str:
    return annotation.name or annotation.classification or annotation.shape.capitalize()


def extent(annotation: Annotation, session: Session) -> str:
    """Its area or length; in pixels where the scale is unknown."""
    if annotation.shape == "point":
        return ""
    pixel = session.pixel_um
    amount = size(annotation, pixel or (1, 1))
    if pixel is None:
        return f"{amount:,.0f} px{'²' * annotation.has_area}"
    if annotation.has_area:
        return wording.area(amount / 1e6) if amount >= _LEAST_MM2 * 1e6 else f"{amount:,.0f} µm²"
    return f"{amount / 1000:.2f} mm" if amount >= 1000 else f"{wording.measured(amount)} µm"
