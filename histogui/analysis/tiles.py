"""The tiles of one area that lie on tissue, classified from one reading of its pixels."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from histogui.analysis import loaded
from histogui.analysis.blank import empty_status
from histogui.analysis.gaps import status_with, tile_flaws
from histogui.analysis.scan import Scan
from histogui.analysis.windows import read_tiles
from histogui.domain.arrays import Floats, Ints, Outline, Pixels
from histogui.domain.flaw import Flaw
from histogui.domain.geometry import corners, measure
from histogui.domain.region import Region
from histogui.examples.crop import View, example_view, frame, network_view
from histogui.networks.classifier import Classifier, Prediction
from histogui.results.area import Area, Examined, Status, tabulate
from histogui.results.grid import Grid
from histogui.results.request import Request
from histogui.slides.source import Box

_TILES_ACROSS = 8


@dataclass(frozen=True)
class TileExaminer:
    """Tiles overlap by half, and an area owns those whose centres it holds."""

    scan: Scan
    classifier: Classifier
    screener: Classifier | None
    """It sees its own tile, at its own scale, about the same centre."""

    @staticmethod
    def of(scan: Scan, request: Request) -> TileExaminer:
        screener = loaded.classifier(request.screener, request.device) if request.screener else None
        return TileExaminer(scan, loaded.classifier(request.model, request.device), screener)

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
        picture = self.scan.read(region, mpp, salvage=True)
        starts = product((y - ys[0] for y in ys), (x - xs[0] for x in xs))
        boxes = [Box(left, top, left + tile_width, top + tile_height) for top, left in starts]
        found = tile_flaws(picture.pixels, mpp, boxes, picture.whole)
        kept = [box for box, flaw in zip(boxes, found, strict=True) if flaw == Flaw.NONE]
        tiles = [picture.pixels[box.top : box.bottom, box.left : box.right] for box in kept]
        rings = [
            picture.to_slide(corners(Region(box.left, box.top, box.width, box.height)))
            for box in kept
        ]
        flaws = np.array(found, np.uint8).reshape(len(ys), len(xs))
        if (flaws == Flaw.GLASS).all():
            return Area.empty(number, empty_status(picture.pixels)), []
        if tiles:  # then the glass between them lies in one or another
            flaws[flaws == Flaw.GLASS] = Flaw.NONE
        gaps = flaws[np.ix_(self._nearest(ys, y0, y1), self._nearest(xs, x0, x1))]
        table = self.classify(tiles, rings) if tiles else np.empty(0, np.float32)
        return Area(number, status_with(flaws), table, gaps if gaps.any() else None), rings

    def classify(self, tiles: Sequence[Pixels], rings: Sequence[Outline]) -> Floats:
        """An area's table, from tiles at the task's scale and their outlines on the slide."""
        grid, centres = self.grid, np.mean(rings, axis=1)
        shapes = replace(measure([grid.to_um(ring) for ring in rings], 1), centres=centres)
        said = _predict(self.classifier, tiles)
        table = tabulate(shapes, said.strangeness, said.probabilities)
        if self.screener is None:
            return table
        own = read_tiles(self.scan, self.screener.card.task, centres, salvage=True)
        said = _predict(self.screener, own)
        return np.column_stack([table, said.strangeness, said.probabilities]).astype(np.float32)

    def _starts(self, first: int, end: int, length: int) -> list[int]:
        """Along one axis, where the tiles start that are centred from `first` to before `end`.

        The last tile of a slide is moved back to fit, so that no tile shows a false edge.
        """
        size = min(self.tile.size_px, length)
        starts = [*range(0, length - size, self.tile.size_px // 2), length - size]
        return [start for start in starts if first <= start + size // 2 < end]

    def _nearest(self, starts: list[int], first: int, end: int) -> Ints:
        """Along one axis, cut into half strides: the tile that speaks for each."""
        cells = max(1, round(4 * (end - first) / self.tile.size_px))
        middles = first + (np.arange(cells) + 0.5) * (end - first) / cells
        centres = np.array(starts) + self.tile.size_px / 2
        return np.asarray(np.abs(middles[:, None] - centres).argmin(axis=1))


def _predict(classifier: Classifier, tiles: Sequence[Pixels]) -> Prediction:
    mpp, view = example_view(classifier.card.task).mpp, network_view(classifier.card)
    return classifier.predict(np.stack([frame(tile, mpp, view) for tile in tiles]))
