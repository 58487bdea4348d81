"""A lab's own download of MHIST: seven readers' votes on HP against SSA."""

import io
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from histogui.domain.arrays import Pixels
from histogui.domain.errors import HistoGUIError
from histogui.domain.lab import Side
from histogui.domain.task import SERRATED, Task
from histogui.examples.example import Example, Examples, Reading
from histogui.examples.images import read_picture
from histogui.examples.sheet import Row, fold, read_sheet
from histogui.intake.archive import Archive

READERS = 7
MAX_BYTES = 2 * 2**30
_TABLE, _IMAGES = "annotations.csv", "images.zip"
_NAME = "Image Name"
_VOTES = "Number of Annotators who Selected SSA (Out of 7)"
_PARTITIONS: dict[str, Side] = {"train": "train", "test": "test"}


def is_download(path: Path) -> bool:
    """Whether this is the download's folder, its table, or a zip archive of either part."""
    if path.is_dir():
        return (path / _TABLE).is_file() and not (path / "labels.csv").exists()
    return path.is_file() and (path.name == _TABLE or path.suffix.lower() == ".zip")


def read_download(path: Path, task: Task = SERRATED) -> Examples:
    """The published partition is kept. MHIST names no slides, so each image is its own group.

    Readers are numbered per image, since only the count of votes is published. Nor is the
    scale, on which sources disagree, so the images are taken to be at the task's.
    """
    if task.keys != SERRATED.keys:
        raise HistoGUIError(f"{path} is MHIST, which has no labels for {task.name}; use serrated.")
    folder = path if path.is_dir() else path.parent
    whole = path.suffix.lower() == ".zip" and path.name != _IMAGES
    found = dict(_members(path) if whole else _files(folder))
    if _TABLE not in found:
        raise HistoGUIError(f"{path} has no {_TABLE}; put MHIST's table beside its images.")
    if whole:
        with TemporaryDirectory() as scratch:
            table = Path(scratch) / _TABLE
            table.write_bytes(found[_TABLE]())
            rows = [Row(path, r.number, r.cells) for r in read_sheet(table, [_NAME]).rows]
    else:
        rows = list(read_sheet(folder / _TABLE, [_NAME]).rows)
    return Examples(task, tuple(_example(row, found) for row in rows))


def _files(folder: Path) -> Iterator[tuple[str, Callable[[], bytes]]]:
    if (folder / _IMAGES).is_file():
        yield from _members(folder / _IMAGES)
    for file in (*folder.glob(_TABLE), *folder.glob("images/**/*.png")):
        yield file.name, file.read_bytes


def _members(path: Path, nested: bytes | None = None) -> Iterator[tuple[str, Callable[[], bytes]]]:
    """By bare name. The images may be in an archive within the archive."""
    archive = Archive(path, MAX_BYTES, None if nested is None else io.BytesIO(nested))
    members = {PurePosixPath(member).name: member for member in archive.sizes}
    for name, member in members.items():
        if name == _IMAGES and nested is None:
            yield from _members(path, archive.read(member))
        else:
            yield name, partial(archive.read, member)


def _example(row: Row, found: dict[str, Callable[[], bytes]]) -> Example:
    name, votes, partition = row[_NAME], row[_VOTES], fold(row["Partition"])
    if name not in found:
        raise row.fault(f"the image {name} is missing; put images or images.zip beside the table")
    if votes not in map(str, range(READERS + 1)):
        raise row.fault(f"the count of SSA votes is '{votes}'; it must be 0 to {READERS}")
    if partition not in _PARTITIONS:
        raise row.fault(f"the partition is '{partition}'; it must be train or test")
    return Example(
        name=name,
        load=partial(_decode, name, found[name]),
        group=f"mhist/{name}",
        split=_PARTITIONS[partition],
        readings=tuple(
            Reading(f"Vote {n + 1}", {"SSA" if n < int(votes) else "HP": True})
            for n in range(READERS)
        ),
        source="MHIST",
    )


def _decode(name: str, read: Callable[[], bytes]) -> Pixels:
    stream = io.BytesIO(read())
    stream.name = name
    return read_picture(stream)
