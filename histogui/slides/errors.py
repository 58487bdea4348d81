"""What can be wrong with a slide. A caller that reacts to one cause catches its class."""

from pathlib import Path

from histogui.domain.errors import HistoGUIError


class UnreadableSlide(HistoGUIError):
    """The file cannot be opened as a slide."""


class UnreadableArea(HistoGUIError):
    """Part of a slide cannot be decoded. The slide stays usable elsewhere."""


class SlideVanished(HistoGUIError):
    """The file of an open slide is gone, so nothing more can be read."""


class ScaleNeeded(HistoGUIError):
    """The scale is missing or implausible: ask the user."""


class TooCoarse(HistoGUIError):
    """The slide's pixels are too large for the model."""


class NotBrightfield(HistoGUIError):
    """The slide is a fluorescence or dark-field image."""


def damaged(path: Path) -> UnreadableSlide:
    return UnreadableSlide(
        f"{path} is cut short or damaged; copy it again from the scanner or the archive."
    )


def too_large(path: Path, pixels: str, limit: int) -> UnreadableSlide:
    return UnreadableSlide(
        f"{path} is too large, with more than {limit // 10**6:,} megapixels {pixels}; "
        "save it as a tiled, pyramidal TIFF."
    )
