"""From the files and folders that a user names to one path per slide."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from histogui.slides.dicom_series import Series, group_series, is_dicom

SUFFIXES = (
    *(".svs", ".ndpi", ".mrxs", ".scn", ".bif", ".czi", ".vms", ".vmu", ".svslide", ".avs"),
    *(".tif", ".tiff", ".btf", ".tf8", ".qptiff", ".dcm"),
    *(".jpg", ".jpeg", ".png", ".bmp", ".webp", ".jp2"),
)

_LABEL_BESIDE = re.compile(r"(.+?)[-_. ](label|macro)", re.IGNORECASE)


def find_slides(paths: Iterable[Path | str]) -> list[Path]:
    """Each slide once, as an absolute path: folders are walked, in order of name.

    A file that is missing or no slide, and a folder without slides, stay in the list, so that
    `open_slide` says what is wrong with them and the other slides go on.
    """
    found: list[Path] = []
    for path in map(absolute, paths):
        if path.is_dir():
            found += list(_walk(path, set())) or [path]
        else:
            found.append(dicom_slide(path)[0] if is_dicom(path) else path)
    return list(dict.fromkeys(found))


def absolute(path: Path | str) -> Path:
    """A link to a file keeps its own name, which is the one that the user knows."""
    path = Path(path)
    return path.resolve() if path.is_dir() else path.parent.resolve() / path.name


def dicom_slide(path: Path) -> tuple[Path, Series | None]:
    """The series that a file belongs to or that a folder holds alone, and its one path."""
    folder = path if path.is_dir() else path.parent
    slides = _slides_in(folder)
    for slide, series in slides.items():
        if series and (len(slides) == 1 if path == folder else path in series.members):
            return slide, series
    return path, None


def _walk(folder: Path, seen: set[Path]) -> Iterator[Path]:
    if folder.resolve() in seen or (folder / "Slidedat.ini").exists():  # an MRXS's data folder
        return
    seen.add(folder.resolve())
    try:
        yield from sorted(_slides_in(folder))
        subfolders = [entry for entry in _entries(folder) if entry.is_dir()]
    except OSError:
        yield folder
        return
    for subfolder in subfolders:
        yield from _walk(subfolder, seen)


def _entries(folder: Path) -> list[Path]:
    return sorted(entry for entry in folder.iterdir() if not entry.name.startswith("."))


def _slides_in(folder: Path) -> dict[Path, Series | None]:
    """The slides directly in a folder. One DICOM series of several files goes by the folder."""
    files = [entry for entry in _entries(folder) if entry.is_file()]
    named = [file for file in files if file.suffix.lower() in SUFFIXES]
    dicoms = [
        file
        for file in files
        if file.suffix.lower() == ".dcm" or (file.suffix.lower() not in SUFFIXES and is_dicom(file))
    ]
    all_series = group_series(dicoms)
    members = {file for series in all_series for file in series.members}
    # A VMS slide is an index beside JPEG files that share its name.
    parts = tuple(file.stem for file in named if file.suffix.lower() in (".vms", ".vmu"))
    # A scanner may leave a picture of the label, with the patient's name, beside the slide.
    owners = {name for file in named for name in (file.stem, file.name)}
    labels = {f for f in named if (of := _LABEL_BESIDE.fullmatch(f.stem)) and of[1] in owners}
    slides: dict[Path, Series | None] = {
        file: None
        for file in named
        if file not in members
        and file not in labels
        and not (file.suffix == ".jpg" and file.stem.startswith(parts))
    }
    if len(all_series) == 1 and len(members) > 1 and not slides:
        return {folder: all_series[0]}
    return slides | {series.members[0]: series for series in all_series}
