"""The physical size of a pixel, and the rules for trusting it."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

from histogui.domain.region import PLAUSIBLE_MPP
from histogui.slides.errors import NotBrightfield, ScaleNeeded, TooCoarse

if TYPE_CHECKING:
    from histogui.slides.info import SlideInfo

UM_PER_INCH = 25_400
_PRINT_DPI = (600, 720, 1000, 1200, 2400)
"""What picture editors write, and would otherwise pass for an overview's scale."""


@dataclass(frozen=True)
class Scale:
    """µm per level-0 pixel, across and down."""

    mpp_x: float
    mpp_y: float
    origin: str
    """Where it came from, in words: "scanner", "TIFF resolution", "entered by the user"."""

    @property
    def mpp(self) -> float:
        """The side of a square pixel of the same area."""
        return math.sqrt(self.mpp_x * self.mpp_y)

    @property
    def plausible(self) -> bool:
        finest, coarsest = PLAUSIBLE_MPP
        return (
            all(finest <= mpp <= coarsest for mpp in (self.mpp_x, self.mpp_y))
            and 0.25 <= self.mpp_x / self.mpp_y <= 4
            and not any(abs(UM_PER_INCH / self.mpp - dpi) < 0.05 for dpi in _PRINT_DPI)
        )


def claimed(mpp_x: float | str | None, mpp_y: float | str | None, origin: str) -> Scale | None:
    """The scale in a file's metadata, or None where that is not a positive number."""
    try:
        x, y = float(mpp_x or 0), float(mpp_y or mpp_x or 0)
    except ValueError:
        return None
    return Scale(x, y, origin) if 0 < x < math.inf and 0 < y < math.inf else None


def analysis_scale(info: SlideInfo, answer_mpp: float | None, coarsest_mpp: float) -> Scale:
    """The scale at which to analyse a slide. The user's answer overrides the file.

    Raises `ScaleNeeded` when the user must be asked, and `NotBrightfield` or `TooCoarse` when
    the slide cannot be analysed by a model that needs `coarsest_mpp` or finer.
    """
    if not info.brightfield:
        area = f" ({info.scanned_mm2:.3g} mm²)" if info.scanned_mm2 else ""
        raise NotBrightfield(
            f"{info.path} is not a brightfield image (it looks like fluorescence), so it can be "
            f"viewed but is not examined{area}; use a brightfield scan."
        )
    scale = info.scale
    if answer_mpp is not None:
        scale = Scale(answer_mpp, answer_mpp, "entered by the user")
        if not PLAUSIBLE_MPP[0] <= answer_mpp <= PLAUSIBLE_MPP[1]:
            raise ScaleNeeded(
                f"{answer_mpp:g} µm/px is not a plausible scale for {info.path}; "
                "a 40× scan has about 0.25 and a 20× scan about 0.5."
            )
    if scale is None:
        raise ScaleNeeded(
            f"{info.path} {info.scale_problem}; give its µm per pixel (--mpp on the command "
            "line), about 0.25 for a 40× scan and 0.5 for 20×."
        )
    if scale.mpp > coarsest_mpp:
        raise TooCoarse(
            f"{info.path} is too coarse to analyse at {scale.mpp:.3g} µm/px; "
            f"use a scan of {coarsest_mpp:.3g} µm/px or finer."
        )
    return scale
