"""Which part of the slide the viewer shows."""

from dataclasses import dataclass, replace

from histogui.domain.region import Region

MAX_ZOOM = 16
MPP_AT_1X = 10
"""By the scanners' convention, 0.25 µm/px is 40×."""


@dataclass(frozen=True)
class Camera:
    """Centred on slide point (x, y), with `zoom` screen pixels to one pixel of the slide."""

    x: float = 0
    y: float = 0
    zoom: float = 1
    width: int = 1
    height: int = 1

    @property
    def region(self) -> Region:
        return Region(*self.to_slide(0, 0), self.width / self.zoom, self.height / self.zoom)

    def to_slide(self, x: float, y: float) -> tuple[float, float]:
        return self.x + (x - self.width / 2) / self.zoom, self.y + (y - self.height / 2) / self.zoom

    def to_screen(self, x: float, y: float) -> tuple[float, float]:
        return (x - self.x) * self.zoom + self.width / 2, (y - self.y) * self.zoom + self.height / 2

    def magnification(self, mpp: float) -> float:
        return MPP_AT_1X * self.zoom / mpp

    def at_magnification(self, magnification: float, mpp: float) -> Camera:
        return replace(self, zoom=magnification * mpp / MPP_AT_1X)

    def centred_on(self, x: float, y: float) -> Camera:
        return replace(self, x=x, y=y)

    def dragged(self, dx: float, dy: float) -> Camera:
        """With the slide moved by that many screen pixels."""
        return self.centred_on(self.x - dx / self.zoom, self.y - dy / self.zoom)

    def zoomed(self, factor: float, x: float, y: float, bounds: Region) -> Camera:
        """Zoomed as far as is of use on `bounds`, with screen point (x, y) held still."""
        fit = self.fitting(bounds).zoom
        zoom = min(max(self.zoom * factor, min(fit / 2, self.zoom)), max(MAX_ZOOM, self.zoom))
        moved = replace(self, zoom=zoom)
        new_x, new_y = moved.to_screen(*self.to_slide(x, y))
        return moved.dragged(x - new_x, y - new_y)

    def fitting(self, region: Region) -> Camera:
        zoom = min(self.width / region.width, self.height / region.height, MAX_ZOOM)
        return replace(self, zoom=zoom).centred_on(*region.centre)

    def within(self, bounds: Region) -> Camera:
        """With its centre on `bounds`, so that the slide cannot be lost from view."""
        return self.centred_on(
            min(max(self.x, bounds.x), bounds.right), min(max(self.y, bounds.y), bounds.bottom)
        )
