"""All that is known of a slide but its pixels."""

from dataclasses import dataclass
from pathlib import Path

from histogui.domain.region import Region
from histogui.slides.scale import Scale


@dataclass(frozen=True)
class SlideInfo:
    path: Path
    """Absolute. A DICOM series has one path, whichever of its files was opened."""
    name: str
    """The file's name without its suffix, or the DICOM folder's name."""
    format: str
    width: int
    height: int
    bounds: Region
    """The scanned part. QuPath's coordinates count from its corner."""
    claimed_scale: Scale | None
    """What the file says, believable or not."""
    downsamples: tuple[float, ...]
    """Of the levels that the file stores, finest first."""
    planes: int
    """Focal planes in the file. One of them is shown and examined."""
    brightfield: bool
    has_colour_profile: bool
    fingerprint: str
    """Of the content: the same after a move or a rename."""

    @property
    def scale(self) -> Scale | None:
        """The file's scale, if it is plausible."""
        return self.claimed_scale if self.claimed_scale and self.claimed_scale.plausible else None

    @property
    def mpp(self) -> float | None:
        return self.scale.mpp if self.scale else None

    @property
    def scale_problem(self) -> str | None:
        """Why there is no `scale`, in words that follow the slide's name."""
        if self.claimed_scale is None:
            return "does not record its scale"
        if self.scale is None:
            return f"claims an implausible scale of {self.claimed_scale.mpp:.4g} µm/px"
        return None

    @property
    def scanned_mm2(self) -> float | None:
        return self.bounds.mm2(self.mpp) if self.mpp else None

    @property
    def not_examined_note(self) -> str | None:
        """Why no model examines any of it, with its area if the scale is known."""
        if self.brightfield:
            return None
        area = f" ({self.scanned_mm2:.3g} mm²)" if self.scanned_mm2 else ""
        return f"Not examined{area}: this is not a brightfield image; it looks like fluorescence."

    @property
    def planes_note(self) -> str | None:
        if self.planes == 1:
            return None
        return f"One of {self.planes} focal planes is shown and examined."
