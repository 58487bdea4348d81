"""The tiles of one area that lie on tissue, classified from one reading of its pixels."""

from dataclasses import dataclass, replace

import numpy as np

from histogui.analysis.blank import empty_status, stained
from histogui.analysis.scan import Scan
from histogui.domain.arrays import Bools
from histogui.domain.geometry import corners, measure
from histogui.domain.region import Region
from histogui.examples.crop import View, example_view, frame, network_view
from histogui.networks.classifier import Classifier
from histogui.results.area import Area, Examined, Status, tabulate
from histogui.results.grid import Grid

_TILES_ACROSS = 8
_MIN_TISSUE = 0.3


@dataclass(frozen=True)
class TileExaminer:
    """Tiles overlap by half, and an area owns those whose centres it holds."""

    scan: Scan
    classifier: Classifier

    @property
    def tile(self) -> View:
        return example_view(self.classifier.card.task)

    @property
    def grid(self) -> Grid:
        bounds, stride_um = self.scan.slide.info.bounds, self.tile.size_px // 2 * self.tile.mpp
        return Grid.over(bounds, self.scan.scale, _TILES_ACROSS * stride_um, stride_um)

    def examine(self, number: int) -> Examined:
        # From here on, lengths are in the task's pixels.
        grid, mpp = self.grid, self.tile.mpp
        ends = corners(grid.region(number))[::2]
        (x0, y0), (x1, y1) = (grid.to_um(ends) / mpp).round().astype(int).tolist()
        width, height = (grid.to_um(corners(grid.bounds)[2]) / mpp).round().astype(int).tolist()
        tile_width, tile_height = min(self.tile.size_px, width), min(self.tile.size_px, height)
        xs, ys = self._starts(x0, x1, width), self._starts(y0, y1, height)
        if not xs or not ys:  # a sliver at the edge, which its neighbour's tiles cover
            return Area.empty(number, Status.EXAMINED), []

        across, down = mpp / grid.mpp_x, mpp / grid.mpp_y
        region = Region(
            grid.bounds.x + xs[0] * across,
            grid.bounds.y + ys[0] * down,
            (xs[-1] - xs[0] + tile_width) * across,
            (ys[-1] - ys[0] + tile_height) * down,
        )
        picture = self.scan.read(region, mpp)
        tissue = stained(picture.pixels)
        windows = [
            (slice(y - ys[0], y - ys[0] + tile_height), slice(x - xs[0], x - xs[0] + tile_width))
            for y in ys
            for x in xs
        ]
        windows = [window for window in windows if _centred_on_tissue(tissue[window])]
        if not windows:
            return Area.empty(number, empty_status(picture.pixels)), []

        view = network_view(self.classifier.card)
        tiles = np.stack([frame(picture.pixels[window], mpp, view) for window in windows])
        prediction = self.classifier.predict(tiles)
        rings = [corners(Region(x.start, y.start, tile_width, tile_height)) for y, x in windows]
        shapes = measure(rings, mpp)
        shapes = replace(shapes, centres=picture.to_slide(shapes.centres))
        table = tabulate(shapes, prediction.strangeness, prediction.probabilities)
        return Area(number, Status.EXAMINED, table), [picture.to_slide(ring) for ring in rings]

    def _starts(self, first: int, end: int, length: int) -> list[int]:
        """Along one axis, where the tiles start that are centred from `first` to before `end`.

        The last tile of a slide is moved back to fit, so that no tile shows a false edge.
        """
        size = min(self.tile.size_px, length)
        starts = [*range(0, length - size, self.tile.size_px // 2), length - size]
        return [start for start in starts if first <= start + size // 2 < end]


def _centred_on_tissue(tissue: Bools) -> bool:
    """Only a tile's middle counts, so that fragments a tile apart are not joined."""
    top, left = (length // 4 for length in tissue.shape)
    middle = tissue[top : tissue.shape[0] - top, left : tissue.shape[1] - left]
    return bool(middle.mean() >= _MIN_TISSUE)
