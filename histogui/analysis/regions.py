"""What a model of tiles says of a region that a reader drew, whether analysed or not."""

import math
from collections import Counter

import cv2
import numpy as np
import shapely

from histogui.analysis import loaded
from histogui.analysis.gaps import tile_flaws
from histogui.analysis.scan import Scan, model_mpp
from histogui.analysis.tiles import TileExaminer
from histogui.analysis.windows import read_tiles, tile_about
from histogui.domain.arrays import Bools, Floats, Outline, Pixels
from histogui.domain.drawing import bounds
from histogui.domain.flaw import Flaw
from histogui.domain.geometry import corners, polygons
from histogui.domain.region import Region
from histogui.examples.crop import example_view, frame, network_view
from histogui.networks.classifier import Classifier
from histogui.networks.gradcam import heatmaps
from histogui.results.area import Status
from histogui.results.explanation import Heat, RegionOpinion
from histogui.results.fragments import strongest_row
from histogui.results.reader import from_table
from histogui.results.request import Request
from histogui.results.summary import NOT_EXAMINED
from histogui.results.wording import counted
from histogui.slides.source import Box

MOST_ACROSS = 8
"""In tiles. The reader is waiting; a larger region is for analysis."""

_HEAT_PX_PER_TILE = 112
_FAINTEST = 0.05


def explain_region(
    request: Request, outline: Outline, key: str | None = None
) -> RegionOpinion | str:
    """With the heatmap of `key`, else of the strongest tile's class; or in words, why not.

    The outline is in level-0 pixels. Call it from one thread only.
    """
    model_mpp(request.model)
    scan, task = loaded.kept_open(request), request.model.card.task
    box = bounds(outline).intersection(scan.slide.info.bounds)
    if box is None:
        return "This region lies outside the slide."
    side_um = example_view(task).side_um
    if max(box.width * scan.scale.mpp_x, box.height * scan.scale.mpp_y) > MOST_ACROSS * side_um:
        return (
            f"This region is over {MOST_ACROSS * side_um / 1000:.1f} mm across. Analyse it for "
            "its map, or draw a smaller one."
        )
    centres, abutting = _lattice(scan, box, side_um, outline)
    pixels = read_tiles(scan, task, centres, salvage=True)
    flaws = [_flaw(tile, example_view(task).mpp) for tile in pixels]
    kept, left_out = np.flatnonzero(np.equal(flaws, Flaw.NONE)), _left_out(flaws)
    if not len(kept):
        return left_out or "There is too little stained tissue in this region for the model."

    examiner = TileExaminer.of(scan, request)
    places = [tile_about(scan, task, x, y) for x, y in centres[kept].tolist()]
    table = examiner.classify([pixels[n] for n in kept], [corners(place) for place in places])
    tiles = from_table(request, examiner.grid, {}, np.arange(len(kept)), table)
    row = strongest_row(tiles, key)
    if tiles.declined[row]:
        return RegionOpinion(tiles, row, places[row], None, left_out)
    called = tiles.calls[row] if tiles.calls[row].any() else 1
    key = key or task.keys[np.argmax(tiles.probabilities[row, : len(task.keys)] * called)]
    given = np.where(tiles.declined, 0, tiles.probabilities[:, task.keys.index(key)])
    shares = given / given.max(initial=1e-9)
    shown = {row, *np.flatnonzero(abutting[kept] & (shares >= _FAINTEST)).tolist()}
    parts = [(places[n], pixels[kept[n]], float(shares[n])) for n in shown]
    heat = _mosaic(scan, examiner.classifier, key, Region.spanning(places), parts)
    return RegionOpinion(tiles, row, places[row], heat, left_out)


def _flaw(tile: Pixels, mpp: float) -> Flaw:
    return tile_flaws(tile, mpp, [Box(0, 0, tile.shape[1], tile.shape[0])], whole=False)[0]


def _left_out(flaws: list[Flaw]) -> str:
    counts = Counter(flaw for flaw in flaws if flaw not in (Flaw.NONE, Flaw.GLASS))
    parts = [
        f"{counted(count, 'tile')} ({NOT_EXAMINED[Status[flaw.name]].lower()})"
        for flaw, count in counts.most_common()
    ]
    return f"Not examined: {', '.join(parts)}." if parts else ""


def _lattice(scan: Scan, box: Region, side_um: float, outline: Outline) -> tuple[Floats, Bools]:
    """The centres of tiles that cover a shape and overlap by half or more; at least one.

    With them, which are in every second row and column: those alone cover its box.
    """

    def along(middle: float, length: float, side: float) -> Floats:
        reach = max(length - side, 0) / 2 * (length > 1.1 * side)
        return np.linspace(middle - reach, middle + reach, 2 * math.ceil(2 * reach / side) + 1)

    width, height = side_um / scan.scale.mpp_x, side_um / scan.scale.mpp_y
    xs, ys = along(box.centre[0], box.width, width), along(box.centre[1], box.height, height)
    rows, columns = np.divmod(np.arange(len(xs) * len(ys)), len(xs))
    centres = np.column_stack([xs[columns], ys[rows]])
    apart = shapely.distance(polygons([outline])[0], shapely.points(centres))
    inside = ~(apart > max(width / 4, apart.min()))  # NaN, of a shape with no area, keeps them all
    return centres[inside], ((rows % 2 == 0) & (columns % 2 == 0))[inside]


def _mosaic(
    scan: Scan,
    classifier: Classifier,
    key: str,
    whole: Region,
    parts: list[tuple[Region, Pixels, float]],
) -> Heat:
    """Grad-CAM is scaled to each tile's own peak, so each is dimmed to its share of the highest
    probability."""
    tile, view = example_view(classifier.card.task), network_view(classifier.card)
    px_per_um = _HEAT_PX_PER_TILE / tile.side_um
    scale = px_per_um * np.array([scan.scale.mpp_x, scan.scale.mpp_y])
    side = round(view.side_um * px_per_um)
    width, height = np.maximum((scale * (whole.width, whole.height)).round().astype(int), 1)
    padded = np.zeros((height + 2 * side, width + 2 * side), np.float32)
    for place, pixels, share in parts:
        (heat,) = heatmaps(classifier, frame(pixels, tile.mpp, view), [key])
        corner = np.subtract(place.centre, (whole.x, whole.y)) * scale + side / 2
        x, y = corner.round().astype(int)
        under = padded[y : y + side, x : x + side]
        np.maximum(under, share * cv2.resize(heat, (side, side)), out=under)
    return Heat(key, whole, padded[side:-side, side:-side])
