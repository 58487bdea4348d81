"""Pictures of a slide with marks on them, and bars."""

import io
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely
from numpy.typing import ArrayLike
from PIL import Image
from reportlab.graphics.shapes import Drawing, Line, Rect
from reportlab.lib.colors import Color, HexColor, white
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.pathobject import PDFPathObject
from reportlab.platypus import Flowable

from histogui.domain.arrays import Colour, Floats, Pixels
from histogui.domain.geometry import rectangle
from histogui.domain.region import Region
from histogui.report.lettering import BOLD, INK, LINE, REGULAR
from histogui.results import wording
from histogui.slides import Slide

_PIXELS_PER_POINT = 3.5  # about 250 dpi
_STRIPE = 6
_SCALE_BAR = 9
_PIN = 5.2


@dataclass(frozen=True, eq=False)
class Ring:
    points: ArrayLike
    colour: Color = white


@dataclass(frozen=True)
class Pin:
    """A number or letter that points at a place, and hides none of it."""

    mark: str
    place: tuple[float, float]
    colour: Color


@dataclass(frozen=True)
class Hatching:
    pieces: Sequence[Region]
    colour: Color


type Mark = Ring | Pin | Hatching


class Figure(Flowable):
    """Pixels that show `region`, as large as fits. With `mpp` it has a scale bar."""

    def __init__(
        self,
        pixels: Pixels,
        region: Region,
        room: tuple[float, float],
        marks: Sequence[Mark] = (),
        mpp: float | None = None,
    ) -> None:
        super().__init__()
        self._zoom = _zoom(region, room)
        self.width, self.height = region.width * self._zoom, region.height * self._zoom
        self.spaceAfter = 2
        self._heads: list[tuple[float, float]] = []
        self._region, self._marks, self._mpp = region, marks, mpp
        self._jpeg = io.BytesIO()
        Image.fromarray(pixels).save(self._jpeg, "JPEG", quality=92, subsampling=0)

    def draw(self) -> None:
        canvas = self.canv
        canvas.drawImage(ImageReader(self._jpeg), 0, 0, self.width, self.height)
        canvas.setStrokeColor(LINE)
        canvas.setLineWidth(0.5)
        edge = canvas.beginPath()
        edge.rect(0, 0, self.width, self.height)
        canvas.clipPath(edge, stroke=1)
        for mark in self._marks:
            canvas.saveState()
            match mark:
                case Ring():
                    self._ring(mark)
                case Pin():
                    self._pin(mark)
                case Hatching():
                    self._hatch(mark)
            canvas.restoreState()
        if self._mpp:
            self._scale_bar(self._mpp / self._zoom)

    def _on_page(self, points: ArrayLike) -> Floats:
        corner = self._region.x, self._region.bottom
        return np.asarray((np.asarray(points, float) - corner) * (self._zoom, -self._zoom))

    def _path(self, rings: Sequence[ArrayLike]) -> PDFPathObject:
        path = self.canv.beginPath()
        for ring in rings:
            first, *others = self._on_page(ring).tolist()
            path.moveTo(*first)
            for point in others:
                path.lineTo(*point)
            path.close()
        return path

    def _ring(self, ring: Ring) -> None:
        self.canv.setLineJoin(1)
        for colour, width in ((Color(0, 0, 0, 0.45), 1.3), (ring.colour, 0.7)):
            self.canv.setStrokeColor(colour)
            self.canv.setLineWidth(width)
            self.canv.drawPath(self._path([ring.points]))

    def _pin(self, pin: Pin) -> None:
        canvas, (x, y) = self.canv, self._on_page(pin.place).tolist()
        left, up = self._room_for_head(x, y)
        self._heads.append((left, up))
        for colour, width in ((white, 1.6), (pin.colour, 0.8)):
            canvas.setStrokeColor(colour)
            canvas.setLineWidth(width)
            canvas.line(x, y, left, up)
        canvas.setStrokeColor(white)
        canvas.setFillColor(pin.colour)
        canvas.circle(left, up, _PIN, fill=1)
        canvas.setFillColor(white)
        canvas.setFont(BOLD, 6.5)
        canvas.drawCentredString(left, up - 2.3, pin.mark)

    def _room_for_head(self, x: float, y: float) -> tuple[float, float]:
        """The nearest place that is on the picture and covers no other pin's head."""
        around = [
            (x + reach * _PIN * math.cos(turn), y + reach * _PIN * math.sin(turn))
            for reach in (2.4, 4.4, 6.4)
            for turn in np.arange(1, 9) * math.pi / 4
        ]
        free = (
            (left, up)
            for left, up in around
            if _PIN < left < self.width - _PIN
            and _SCALE_BAR + _PIN < up < self.height - _PIN
            and all(math.dist((left, up), other) > 2.2 * _PIN for other in self._heads)
        )
        return next(free, (x, y))

    def _hatch(self, hatching: Hatching) -> None:
        # Grown a little, so that neighbours join and the smallest gap can be seen.
        grown = (piece.grown(0.4 / self._zoom) for piece in hatching.pieces)
        area = shapely.union_all([rectangle(piece) for piece in grown])
        rings = [ring.coords for ring in shapely.get_rings(shapely.get_parts(area))]
        self.canv.setStrokeColor(hatching.colour)
        self.canv.setLineWidth(0.8)
        self.canv.clipPath(self._path(rings), stroke=1)
        self.canv.setLineWidth(0.4)
        for start in range(0, math.ceil(self.width + self.height), _STRIPE):
            self.canv.line(start - self.height, 0, start, self.height)

    def _scale_bar(self, um_per_point: float) -> None:
        canvas, um = self.canv, wording.round_length(min(self.width / 3, 70) * um_per_point)
        length, caption = um / um_per_point, wording.length(um)
        canvas.setFont(REGULAR, 5.5)
        canvas.setFillColor(Color(1, 1, 1, 0.85))
        canvas.rect(0, 0, length + canvas.stringWidth(caption) + 8, _SCALE_BAR, stroke=0, fill=1)
        canvas.setFillColor(INK)
        canvas.rect(3, 3.7, length, 1.3, stroke=0, fill=1)
        canvas.drawString(length + 5.5, 2.5, caption)


def view(slide: Slide, region: Region, room: tuple[float, float]) -> Pixels:
    """Sharp enough to print in that room."""
    return slide.view(region, downsample_for(region, room))


def downsample_for(region: Region, room: tuple[float, float]) -> float:
    return 1 / (_zoom(region, room) * _PIXELS_PER_POINT)


def square_on(slide: Slide, x: float, y: float, side: float) -> Region:
    """About a point, and moved so as not to overhang the slide where that can be helped."""
    whole = slide.info.bounds

    def middle(wanted: float, start: float, end: float) -> float:
        reach = min(side, end - start) / 2
        return min(max(wanted, start + reach), end - reach)

    return Region.around(middle(x, whole.x, whole.right), middle(y, whole.y, whole.bottom), side)


def extent(pixels: Pixels) -> Region:
    """For a picture that is not of a place on the slide."""
    return Region(0, 0, pixels.shape[1], pixels.shape[0])


def blended(pixels: Pixels, colours: Pixels, opacities: Floats) -> Pixels:
    return np.asarray(
        pixels + (colours.astype(np.float32) - pixels) * opacities[..., None], np.uint8
    )


def paint(colour: Colour) -> Color:
    return Color(*(value / 255 for value in colour))


def bar(share: float, width: float, colour: Color, threshold: float | None = None) -> Drawing:
    made = Drawing(width, 9)
    for length, fill in ((width, HexColor("#E9EDF2")), (width * share, colour)):
        if length:
            made.add(_rectangle(2.2, length, 3.6, fill, None))
    if threshold is not None:
        made.add(
            Line(width * threshold, 0.6, width * threshold, 7.4, strokeColor=INK, strokeWidth=0.6)
        )
    return made


def swatch(colour: Color, *, hatched: bool = False) -> Drawing:
    made = Drawing(9, 10)
    made.add(_rectangle(1, 7, 7, None if hatched else colour, colour))
    for ends in ((0, 1, 7, 8), (0, 4.5, 3.5, 8), (3.5, 1, 7, 4.5)) if hatched else ():
        made.add(Line(*ends, strokeColor=colour, strokeWidth=0.5))
    return made


def _rectangle(
    y: float, width: float, height: float, fill: Color | None, edge: Color | None
) -> Rect:
    made = Rect(0, y, width, height)
    made.setProperties({"fillColor": fill, "strokeColor": edge, "strokeWidth": 0.6})
    return made


def _zoom(region: Region, room: tuple[float, float]) -> float:
    return min(room[0] / region.width, room[1] / region.height)
