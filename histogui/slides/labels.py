"""A slide's label and macro photographs, which can show a patient's name.

Nothing else reads them. Call this only when the user has asked to see them.
"""

import re
from pathlib import Path

import numpy as np
from PIL import Image

from histogui.domain.arrays import Pixels
from histogui.intake.picture import MAX_PIECE_PIXELS
from histogui.slides.dicom_series import is_dicom
from histogui.slides.errors import UnreadableSlide
from histogui.slides.finding import dicom_slide

_TITLES = {"label": "Label", "macro": "Macro image", "overview": "Macro image"}
_NAME = re.compile(rf"({'|'.join(_TITLES)})( image)?", re.IGNORECASE)
_LONGEST_PX = 1600


def label_images(path: Path) -> dict[str, Pixels]:
    """By title, of a `SlideInfo.path`. Most photographs and plain TIFFs have none."""
    try:
        if path.is_dir() or is_dicom(path):
            found = _of_dicom(path)
        else:
            found = _of_scanner_file(path) or _of_tiff(path)
    except Exception as error:  # decoders raise every kind of error for a broken file
        raise UnreadableSlide(
            f"The label of {path} cannot be read; copy the slide again from the scanner."
        ) from error
    for image in found.values():
        image.thumbnail((_LONGEST_PX, _LONGEST_PX))
    return {_TITLES[name]: np.array(found[name].convert("RGB")) for name in sorted(found)}


def _of_scanner_file(path: Path) -> dict[str, Image.Image]:
    from openslide import OpenSlide, OpenSlideError

    try:
        slide = OpenSlide(path)
    except OpenSlideError:
        return {}
    with slide:
        names = [name for name in slide.associated_images if name in _TITLES]
        for name in names:
            sides = (
                slide.properties[f"openslide.associated.{name}.{s}"] for s in ("width", "height")
            )
            _check_size(*map(int, sides))
        return {name: slide.associated_images[name] for name in names}


def _of_tiff(path: Path) -> dict[str, Image.Image]:
    from tifffile import TiffFile, TiffFileError

    try:
        tiff = TiffFile(path)
    except TiffFileError:
        return {}
    found = {}
    with tiff:
        for series in tiff.series:
            if named := _NAME.fullmatch(series.name):
                _check_size(series.size // 3, 1)
                pixels = series.asarray()
                planar = series.axes[0] in "SC" and pixels.ndim == 3
                found[named[1].lower()] = Image.fromarray(
                    np.dstack([*pixels]) if planar else pixels
                )
    return found


def _of_dicom(path: Path) -> dict[str, Image.Image]:
    import pydicom

    series, found = dicom_slide(path)[1], {}
    for file in series.others if series else ():
        dataset = pydicom.dcmread(file)
        if (name := str(dataset.ImageType[2]).lower()) in _TITLES:
            _check_size(dataset.Columns * int(dataset.get("NumberOfFrames", 1)), dataset.Rows)
            found[name] = Image.fromarray(dataset.pixel_array)
    return found


def _check_size(width: int, height: int) -> None:
    if width * height > MAX_PIECE_PIXELS:
        raise ValueError("no label is that large")
