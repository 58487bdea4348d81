"""The slide that `histogui demo` opens."""

from pathlib import Path

from histogui import files
from histogui.domain.progress import Report, silent
from histogui.sample.layout import random_smear
from histogui.sample.smear import Smear
from histogui.sample.writer import write_smear

SAMPLE_MPP = 0.3125
_NAME = "Synthetic thyroid smear.tiff"
_DRAWING_VERSION = 1
"""Raise it when the drawing changes, so that a cached slide is drawn again."""


def sample_smear() -> Smear:
    return random_smear(width_um=1280, height_um=960, groups=11, seed=3)


def sample_slide(report: Report = silent) -> Path:
    """Drawn on first use, and kept in the user's folder."""
    path = files.home() / "sample" / f"v{_DRAWING_VERSION}" / _NAME
    if not path.is_file():
        write_smear(path, sample_smear(), SAMPLE_MPP, report)
    return path


def is_sample(path: Path) -> bool:
    """Whether to label a slide as synthetic."""
    return path.name == _NAME
