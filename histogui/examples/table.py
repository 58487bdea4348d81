"""A table of labels, as docs/tables.md describes it."""

import hashlib
import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from statistics import median
from unicodedata import normalize

from histogui.domain.errors import HistoGUIError
from histogui.domain.lab import Side
from histogui.domain.region import PLAUSIBLE_MPP
from histogui.domain.task import (
    BUILT_IN,
    MAX_LABELS,
    NOT_TARGET,
    NUCLEI,
    SERRATED,
    Kind,
    Label,
    Task,
)
from histogui.examples import mhist
from histogui.examples.example import Example, Examples, Reading
from histogui.examples.images import read_instances, read_picture
from histogui.examples.sheet import Row, Sheet, fold, read_sheet

_RESERVED = ("image", "group", "mpp", "split", "reader", "label", "mask", NOT_TARGET.key)
_YES = dict.fromkeys(("1", "1.0", "1,0", "yes", "y", "true", "present"), True)
_NO = dict.fromkeys(("0", "0.0", "0,0", "no", "n", "false", "absent"), False)
_UNANSWERED = ("", "na", "n/a", "#n/a", "nan", "null", "?", "cannot assess")
_SPLITS: dict[str, Side | None] = {
    "": None,
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("val", "valid", "validation"), "val"),
    **dict.fromkeys(("test", "testing"), "test"),
}
_ENOUGH_TO_REPEAT = 12


def read_table(path: Path, task: Task | None = None, labelled: bool = True) -> Examples:
    """The examples of a table, of the folder of its `labels.csv`, or of an MHIST download.

    Without a task, the columns define it. Every row is checked here, but pictures are read only
    on demand. With `labelled` off, labels are not read, missing pictures fail only when loaded,
    and rows with no group share one.
    """
    if mhist.is_download(path):
        return mhist.read_download(path, task or SERRATED)
    sheet = read_sheet(_locate(path), ["image"])
    if not sheet.rows:
        raise HistoGUIError(f"{sheet.path} has no rows under its header; add one per image.")
    task = task or _task_of(sheet)
    if labelled:
        _require_columns(sheet, task)
        _refuse_missing_group(sheet)
    by_image: dict[Path, list[Row]] = defaultdict(list)
    for row in sheet.rows:
        by_image[_file(row, "image", must_exist=labelled)].append(row)
    return Examples(
        task, tuple(_example(image, rows, task, labelled) for image, rows in by_image.items())
    )


def _locate(path: Path) -> Path:
    candidates = [path / "labels.csv", path / "labels.xlsx"] if path.is_dir() else [path]
    for candidate in candidates:
        if candidate.is_file():
            return candidate
    raise HistoGUIError(f"{candidates[0]} does not exist; give a table of labels or its folder.")


def _task_of(sheet: Sheet) -> Task:
    if sheet.has("mask"):
        return NUCLEI
    kind: Kind = "single-label" if sheet.has("label") else "multi-label"
    keys = _classes(sheet) if sheet.has("label") else _label_columns(sheet)
    for task in BUILT_IN.values():
        known = set(map(fold, task.keys))
        if task.kind == kind and 2 * len(known.intersection(map(fold, keys))) > len(known):
            return task
    if len(keys) < (2 if sheet.has("label") else 1):
        raise HistoGUIError(
            f"{sheet.path} has no labels to learn; add a label column with two classes or more, "
            "one 0/1 column per label, or a mask column."
        )
    _refuse_lone_class(sheet)
    first = sheet.rows[0]
    scales = [mpp for row in sheet.rows if (mpp := _mpp(row))]
    mpp = median(scales) if scales else None
    side_px = min(read_picture(_file(first, "image")).shape[:2])
    if mpp:
        side_px = round(side_px * (_mpp(first) or mpp) / mpp)
    name = sheet.path.resolve().parent.name
    keys = [normalize("NFC", key) for key in keys]  # a Mac may store accents apart
    task = Task(name, name, "tile", kind, tuple(Label(key, key) for key in keys), mpp, side_px)
    if task.objection:
        raise HistoGUIError(f"{sheet.path} defines a task with {task.objection}; change that.")
    return task


def _classes(sheet: Sheet) -> list[str]:
    """Commonest first, so that of two classes the rarer is the positive one."""
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for row in sheet.rows:
        if fold(row["label"]) not in _UNANSWERED:
            spellings[fold(row["label"])][row["label"]] += 1
    ordered = sorted(spellings, key=lambda name: (-spellings[name].total(), name))
    return [spellings[name].most_common(1)[0][0] for name in ordered]


def _refuse_lone_class(sheet: Sheet) -> None:
    """In a table of any size, a class of one row is a slip of the keyboard."""
    counts = Counter(fold(row["label"]) for row in sheet.rows)
    for row in sheet.rows if len(sheet.rows) >= _ENOUGH_TO_REPEAT else ():
        if counts[said := fold(row["label"])] == 1 and said not in _UNANSWERED:
            raise row.fault(f"no other row has the label {row['label']}; correct it, or add more")


def _label_columns(sheet: Sheet) -> list[str]:
    """Those that hold mostly yes and no; others, such as notes, are passed over."""

    def holds_labels(column: str) -> bool:
        cells = [cell for row in sheet.rows if (cell := fold(row[column])) not in _UNANSWERED]
        return 2 * sum(cell in _YES or cell in _NO for cell in cells) > len(cells)

    if len(sheet.columns) > 2 * MAX_LABELS:
        raise HistoGUIError(f"{sheet.path} has over {2 * MAX_LABELS:,} named columns; remove some.")
    return [name for name in sheet.columns if fold(name) not in _RESERVED and holds_labels(name)]


def _require_columns(sheet: Sheet, task: Task) -> None:
    needed = {"outlines": ("mask",), "single-label": ("label",), "multi-label": task.keys}
    if not any(map(sheet.has, needed[task.kind])):
        raise HistoGUIError(
            f"{sheet.path} has no labels for the task {task.name}; "
            f"it needs the columns image, {', '.join(needed[task.kind])}."
        )
    strangers = [name for name in _label_columns(sheet) if fold(name) not in map(fold, task.keys)]
    if task.multi_label and strangers and not all(map(sheet.has, task.keys)):
        raise HistoGUIError(
            f"{sheet.path} has a label column {strangers[0]} that the task {task.name} lacks; "
            f"remove it or rename it to one of {', '.join(task.keys)}."
        )


def _refuse_missing_group(sheet: Sheet) -> None:
    """A blank under a case's name may mean "as above", and would split that case unnoticed."""
    blank = [row for row in sheet.rows if not row["group"]]
    if 0 < len(blank) < len(sheet.rows):
        raise blank[0].fault("its group is empty; name the case or slide in every row")


def _example(image: Path, rows: Sequence[Row], task: Task, labelled: bool) -> Example:
    first = rows[0]
    readings: dict[str, Reading] = {}
    for row in rows:
        for column, read in (("group", _group), ("mpp", _mpp), ("split", _split)):
            if read(row) != read(first):
                raise row.fault(f"its {column} differs from row {first.number}'s; make them agree")
        if labelled and (answers := _answers(row, task)):
            reading = Reading(normalize("NFC", row["reader"]), answers)
            if readings.setdefault(fold(row["reader"]), reading).answers != answers:
                raise row.fault(
                    f"{row['image']} is labelled twice, differently; "
                    "remove one row, or tell the readers apart in a reader column"
                )
    has_mask = labelled and task.kind == "outlines"
    if task.kind == "outlines" and not _mpp(first):
        raise first.fault("outlines need a scale; give the image's µm per pixel in an mpp column")
    return Example(
        name=first["image"].replace("\\", "/"),
        load=partial(read_picture, image),
        group=_group(first) or (_digest(image) if labelled else ""),
        mpp=_mpp(first),
        split=_split(first),
        readings=tuple(readings.values()),
        load_instances=partial(read_instances, _file(first, "mask"), image) if has_mask else None,
        source=first.path.resolve().parent.name,
    )


def _answers(row: Row, task: Task) -> dict[str, bool]:
    if _flag(row, NOT_TARGET.key):
        return {NOT_TARGET.key: True}
    if task.kind != "single-label":
        return {key: flag for key in task.keys if (flag := _flag(row, key)) is not None}
    said = fold(row["label"])
    for label in task.labels:
        if said in (fold(label.key), fold(label.title)):
            return {label.key: True}
    if said in _UNANSWERED:
        return {}
    raise row.fault(f"the label {row['label']} is unknown; use one of {', '.join(task.keys)}")


def _flag(row: Row, column: str) -> bool | None:
    said = fold(row[column])
    if said in _UNANSWERED:
        return None
    if said not in _YES and said not in _NO:
        raise row.fault(f"{column} is {row[column]}; write 1 or 0, or leave it empty")
    return said in _YES


def _file(row: Row, column: str, must_exist: bool = True) -> Path:
    path = row.path.absolute().parent / row[column].replace("\\", "/")
    if must_exist and not path.is_file():
        raise row.fault(
            f"the {column} {row[column] or 'is not named'}{' is missing' if row[column] else ''}; "
            "give its path from the table's folder"
        )
    return path


def _group(row: Row) -> str:
    return fold(row["group"])


def _digest(image: Path) -> str:
    """An image with no group is known by its content, wherever it is moved or copied."""
    return hashlib.sha256(image.read_bytes()).hexdigest()


def _mpp(row: Row) -> float | None:
    if fold(row["mpp"]) in _UNANSWERED:
        return None
    try:
        mpp = float(fold(row["mpp"]).replace(",", "."))
    except ValueError:
        mpp = math.nan
    if not PLAUSIBLE_MPP[0] <= mpp <= PLAUSIBLE_MPP[1]:
        raise row.fault(f"mpp is {row['mpp']}; give µm per pixel as a number such as 0.25")
    return mpp


def _split(row: Row) -> Side | None:
    if fold(row["split"]) not in _SPLITS:
        raise row.fault(f"split is {row['split']}; write train, val or test")
    return _SPLITS[fold(row["split"])]
