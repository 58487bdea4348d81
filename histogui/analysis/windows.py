"""Tiles about any points of a slide, as a model of tiles sees them. No torch."""

import numpy as np

from histogui.analysis.scan import Scan
from histogui.domain.arrays import Floats, Pixels
from histogui.domain.region import Region
from histogui.domain.task import Task
from histogui.examples.crop import example_view


def tile_about(scan: Scan, task: Task, x: float, y: float) -> Region:
    """Moved, and on a small photograph cut, to lie on the slide: no tile shows a false edge."""
    bounds, side_um = scan.slide.info.bounds, example_view(task).side_um
    width = min(side_um / scan.scale.mpp_x, bounds.width)
    height = min(side_um / scan.scale.mpp_y, bounds.height)
    left = min(max(x - width / 2, bounds.x), bounds.right - width)
    top = min(max(y - height / 2, bounds.y), bounds.bottom - height)
    return Region(left, top, width, height)


def read_tiles(scan: Scan, task: Task, centres: Floats, *, salvage: bool = False) -> list[Pixels]:
    """At the task's scale, from one reading of all that they span."""
    tiles = [tile_about(scan, task, x, y) for x, y in centres.tolist()]
    picture = scan.read(Region.spanning(tiles), example_view(task).mpp, salvage=salvage)
    starts = picture.from_slide(np.array([(tile.x, tile.y) for tile in tiles])).round()
    size = task.size_px
    return [picture.pixels[y : y + size, x : x + size] for x, y in starts.astype(int).tolist()]
