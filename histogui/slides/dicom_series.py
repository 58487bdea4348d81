"""Which DICOM files make up one slide."""

import warnings
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

_WHOLE_SLIDE_IMAGE = "1.2.840.10008.5.1.4.1.1.77.1.6"
_TAGS = ["SOPClassUID", "SeriesInstanceUID", "ImageType", "TotalPixelMatrixFocalPlanes"]


@dataclass(frozen=True)
class Series:
    files: tuple[Path, ...]
    """The levels, largest first, without labels and overviews."""
    others: tuple[Path, ...]
    planes: int

    @property
    def members(self) -> tuple[Path, ...]:
        return self.files + self.others


@dataclass(frozen=True)
class _Header:
    series: str
    is_level: bool
    planes: int


def is_dicom(path: Path) -> bool:
    """By content, since archives often name these files without a suffix."""
    try:
        with path.open("rb") as file:
            return file.read(132)[128:] == b"DICM"
    except OSError:
        return False


def group_series(files: list[Path]) -> list[Series]:
    """The slides among these DICOM files. Files of any other kind are left out."""
    headers = {file: header for file in files if (header := _header(file, file.stat().st_mtime_ns))}
    members: dict[str, list[Path]] = {}
    for file in sorted(headers, key=lambda file: (-file.stat().st_size, file.name)):
        members.setdefault(headers[file].series, []).append(file)
    return [
        Series(
            files=tuple(file for file in series if headers[file].is_level),
            others=tuple(file for file in series if not headers[file].is_level),
            planes=max(headers[file].planes for file in series),
        )
        for series in members.values()
    ]


@lru_cache(maxsize=4096)
def _header(path: Path, modified_ns: int) -> _Header | None:
    import pydicom

    try:
        with warnings.catch_warnings(action="ignore"):  # of values that bend the standard
            tags = pydicom.dcmread(path, stop_before_pixels=True, specific_tags=[*_TAGS])
            if tags.SOPClassUID != _WHOLE_SLIDE_IMAGE:
                return None
            return _Header(
                series=str(tags.SeriesInstanceUID),
                is_level="VOLUME" in tags.ImageType,
                planes=int(tags.get("TotalPixelMatrixFocalPlanes") or 1),
            )
    except Exception:  # pydicom raises many kinds for a broken file
        return None
