"""An open slide."""

import io
from functools import cached_property
from typing import Self

import numpy as np
from PIL import Image, ImageCms

from histogui.domain.arrays import Pixels
from histogui.domain.region import Region
from histogui.slides.errors import SlideVanished, UnreadableArea
from histogui.slides.info import SlideInfo
from histogui.slides.pyramid import Patch, best_level, build_pyramid
from histogui.slides.resampling import Axis, resample
from histogui.slides.scale import Scale
from histogui.slides.source import Source


class Slide:
    """Made by `open_slide`. Any number of threads may read at once.

    A region may have fractional edges and may overhang the slide, where it is background. Its
    picture is `round(width / downsample)` by `round(height / downsample)` pixels, at least one.
    Column i spans exactly `x + i · downsample` to `x + (i + 1) · downsample`: nothing is
    stretched to fit.
    """

    def __init__(self, info: SlideInfo, source: Source) -> None:
        self.info = info
        self._source = source
        self._levels = build_pyramid(source)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._source.close()

    def read(self, region: Region, downsample: float = 1.0) -> Pixels:
        """The file's own colours, for analysis. Raises `UnreadableArea`."""
        return self._whole(region, self._patch(region, downsample, downsample))

    def read_at(self, region: Region, mpp: float, scale: Scale) -> Pixels:
        """As `read`, in square pixels of `mpp` µm, even where the slide's own are not square."""
        return self._whole(region, self._patch(region, mpp / scale.mpp_x, mpp / scale.mpp_y))

    def salvage_at(self, region: Region, mpp: float, scale: Scale) -> Pixels:
        """As `read_at`, with `DAMAGE_COLOUR` for what cannot be decoded."""
        return self._patch(region, mpp / scale.mpp_x, mpp / scale.mpp_y).pixels

    def view(self, region: Region, downsample: float, colour_managed: bool = True) -> Pixels:
        """For display: in sRGB if the slide has an ICC profile, with unreadable areas grey."""
        pixels = self._patch(region, downsample, downsample).pixels
        if colour_managed and self._to_srgb:
            return np.array(self._to_srgb.apply(Image.fromarray(pixels)))
        return pixels

    def thumbnail(self, longest_px: int = 1024, colour_managed: bool = False) -> Pixels:
        """A `view` of `info.bounds`, never enlarged."""
        bounds = self.info.bounds
        downsample = max(1, bounds.width / longest_px, bounds.height / longest_px)
        return self.view(bounds, downsample, colour_managed)

    def _patch(self, region: Region, step_x: float, step_y: float) -> Patch:
        patch = resample(
            best_level(self._levels, min(step_x, step_y)),
            Axis(region.x, step_x, max(1, round(region.width / step_x))),
            Axis(region.y, step_y, max(1, round(region.height / step_y))),
            self._source.background,
        )
        if not (patch.whole or self.info.path.exists()):
            raise SlideVanished(
                f"{self.info.path} has vanished; what was finished is kept, so reconnect its drive "
                "and open it again."
            )
        return patch

    def _whole(self, region: Region, patch: Patch) -> Pixels:
        if not patch.whole:
            x, y = region.centre
            raise UnreadableArea(
                f"{self.info.path} cannot be read around x {x:.0f}, y {y:.0f}; "
                "copy it again or rescan the slide."
            )
        return patch.pixels

    @cached_property
    def _to_srgb(self) -> ImageCms.ImageCmsTransform | None:
        if self._source.colour_profile is None:
            return None
        try:
            return ImageCms.buildTransform(
                ImageCms.getOpenProfile(io.BytesIO(self._source.colour_profile)),
                ImageCms.createProfile("sRGB"),
                "RGB",
                "RGB",
                flags=ImageCms.Flags.NOCACHE,  # littleCMS's one-pixel cache is not for threads
            )
        except ImageCms.PyCMSError:  # a broken profile is no reason to hide the slide
            return None
