"""A slide at a checked scale, and the pictures that analysis takes of it. No torch."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

import numpy as np

from histogui.catalog.model import Model
from histogui.domain.arrays import Floats, Outline, Pixels
from histogui.domain.errors import HistoGUIError
from histogui.domain.region import Region
from histogui.domain.task import Task
from histogui.examples.crop import SAME_SCALE, resample
from histogui.project.patches import Patch, plan_patch
from histogui.results.request import Request
from histogui.slides import Scale, Slide, SlideInfo, UnreadableArea, analysis_scale, open_slide
from histogui.slides.pyramid import DAMAGE_COLOUR

_MAX_ENLARGEMENT = 2.2  # so that a 10× photograph, near 1 µm/px, can still be outlined


@dataclass(frozen=True)
class Picture:
    """Square pixels of `mpp` µm, from the level-0 point `corner`."""

    pixels: Pixels
    mpp: float
    corner: tuple[float, float]
    scale: Scale
    whole: bool = True
    """False if some of it could not be decoded, and is `DAMAGE_COLOUR`."""

    def at(self, mpp: float) -> Picture:
        """Resampled, unless the change is so small that it would only blur."""
        if abs(self.mpp / mpp - 1) <= SAME_SCALE:
            return self
        return replace(self, pixels=resample(self.pixels, self.mpp / mpp), mpp=mpp)

    def to_slide(self, points: Floats) -> Floats:
        return np.asarray(points * self._step + self.corner)

    def from_slide(self, points: Floats) -> Floats:
        return np.asarray((points - self.corner) / self._step)

    @property
    def _step(self) -> tuple[float, float]:
        return self.mpp / self.scale.mpp_x, self.mpp / self.scale.mpp_y


@dataclass(frozen=True)
class Scan:
    slide: Slide
    scale: Scale

    def read(self, region: Region, mpp: float, *, salvage: bool = False) -> Picture:
        """Raises `UnreadableArea`; with `salvage`, only if nothing at all can be decoded."""
        corner = region.x, region.y
        try:
            return Picture(self.slide.read_at(region, mpp, self.scale), mpp, corner, self.scale)
        except UnreadableArea:
            if not salvage:
                raise
            pixels = self.slide.salvage_at(region, mpp, self.scale)
            if (pixels[:-1, :-1] == DAMAGE_COLOUR).all():  # the last pixels may overhang the slide
                raise
            return Picture(pixels, mpp, corner, self.scale, whole=False)

    def read_sharp(self, region: Region, finest_mpp: float, *, salvage: bool = False) -> Picture:
        """The slide's own pixels, reduced only if they are finer than is of use."""
        own = self.scale.mpp >= finest_mpp * (1 - SAME_SCALE)
        return self.read(region, self.scale.mpp if own else finest_mpp, salvage=salvage)

    def surroundings(self, region: Region, margin_um: float) -> Region:
        """`region` and a margin, within the slide and in whole pixels, which need no shifting."""
        across, down = margin_um / self.scale.mpp_x, margin_um / self.scale.mpp_y
        x, y = math.floor(region.x - across), math.floor(region.y - down)
        right, bottom = math.ceil(region.right + across), math.ceil(region.bottom + down)
        wanted = Region(x, y, right - x, bottom - y)
        return wanted.intersection(self.slide.info.bounds) or wanted


@contextmanager
def open_scan(request: Request) -> Iterator[Scan]:
    with open_slide(request.slide) as slide:
        if slide.info.fingerprint != request.fingerprint:
            raise HistoGUIError(f"{request.slide} has changed since it was opened; open it again.")
        answer = None if request.mpp == slide.info.mpp else request.mpp
        yield Scan(slide, _scale(slide.info, answer, request.outliner or request.model))


def request_for(
    info: SlideInfo,
    model: Model,
    segmenter: Model | None,
    mpp: float | None = None,
    screener: Model | None = None,
) -> Request:
    """For the whole slide, at `mpp` or else its own scale. Raises as `analysis_scale` does."""
    first_to_look = segmenter if segmenter and model.card.task.unit == "nucleus" else model
    scale = _scale(info, mpp, first_to_look)
    return Request(info.path, info.fingerprint, scale.mpp, model, segmenter, screener=screener)


def read_patch(slide: Slide, task: Task, outline: Outline, mpp: float) -> Patch:
    """The pixels to keep with a vote. A tile's end where the slide does, as in analysis."""
    plan = plan_patch(task, outline, mpp)
    region = plan.region
    if task.unit == "tile":
        region = region.intersection(slide.info.bounds) or region
    return Patch.of(region, slide.read(region, plan.downsample))


def model_mpp(model: Model) -> float:
    if model.card.task.mpp is None:
        raise HistoGUIError(
            f"The model {model.card.name} was trained on pictures of unknown scale, so it cannot "
            "analyse a slide; train it again from a table with an mpp column."
        )
    return model.card.task.mpp


def _scale(info: SlideInfo, answer_mpp: float | None, model: Model) -> Scale:
    return analysis_scale(info, answer_mpp, _MAX_ENLARGEMENT * model_mpp(model))
