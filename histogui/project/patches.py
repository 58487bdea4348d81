"""The pixels that are kept with human work, so that it outlives its slide."""

import hashlib
import io
import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from histogui.domain.arrays import Pixels
from histogui.domain.drawing import bounds
from histogui.domain.errors import HistoGUIError
from histogui.domain.region import Region
from histogui.domain.task import Task
from histogui.intake.picture import open_picture
from histogui.project.store import Project

MAX_SIDE_PX = 4096
_NUCLEUS_SURROUNDINGS_UM = 16
_TILE_SURROUNDINGS = 1 / 8
_OUTLINES_MPP = 0.25  # finer than any segmenter's, so that one of another scale can be trained


@dataclass(frozen=True)
class PatchPlan:
    """What to read from the slide."""

    region: Region
    downsample: float


def plan_patch(task: Task, outline: ArrayLike, mpp: float) -> PatchPlan:
    """An item with its surroundings, or a corrected region, in all the detail that a task uses."""
    box, task_mpp = bounds(outline), task.mpp or mpp
    if task.kind == "outlines":
        task_mpp = _OUTLINES_MPP
    elif task.unit == "nucleus":
        box = box.grown(_NUCLEUS_SURROUNDINGS_UM / mpp)
    else:
        tile = task.size_px * task_mpp / mpp
        width, height = max(box.width, tile), max(box.height, tile)
        x, y = box.centre
        margin = round(task.size_px * _TILE_SURROUNDINGS) * task_mpp / mpp
        box = Region(x - width / 2, y - height / 2, width, height).grown(margin)
    # Tiles are read just as analysis reads them: at the task's scale, in step with its pixels.
    tiled = task.unit == "tile" and task.kind != "outlines"
    downsample = task_mpp / mpp if tiled else max(task_mpp / mpp, 1.0)
    if max(box.width, box.height) / downsample > MAX_SIDE_PX:
        raise HistoGUIError(
            f"That region is more than {MAX_SIDE_PX * downsample * mpp / 1000:.1f} mm across, "
            "too large to keep with its pixels; draw several smaller ones."
        )
    if tiled:
        return PatchPlan(box, downsample)
    x, y = math.floor(box.x), math.floor(box.y)
    return PatchPlan(Region(x, y, math.ceil(box.right) - x, math.ceil(box.bottom) - y), downsample)


@dataclass(frozen=True)
class Patch:
    region: Region
    png: bytes

    @staticmethod
    def of(region: Region, pixels: Pixels) -> Patch:
        """Losslessly. It takes some milliseconds, which can be spent before the reader votes."""
        buffer = io.BytesIO()
        Image.fromarray(pixels).save(buffer, "PNG", compress_level=1)
        return Patch(region, buffer.getvalue())

    @property
    def key(self) -> str:
        return picture_key(self.png)


def picture_key(png: bytes) -> str:
    return hashlib.sha256(png).hexdigest()


def load_picture(project: Project, key: str) -> Pixels:
    """The pixels of an item's or a corrected region's `picture`."""
    try:
        with open_picture(io.BytesIO(project.database.picture(key)), ["PNG"]) as image:
            return np.array(image.convert("RGB"))
    except (OSError, SyntaxError, ValueError) as error:
        raise HistoGUIError(
            f"A picture in {project.folder} is damaged; restore a backup of the project."
        ) from error
