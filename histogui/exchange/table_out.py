"""A project's labelled images as a table that `histogui train` reads anywhere."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np
from PIL import Image

from histogui.domain.errors import HistoGUIError
from histogui.domain.progress import Progress, Report, silent
from histogui.domain.task import NOT_TARGET, Task
from histogui.examples.example import Example
from histogui.examples.from_project import read_project
from histogui.exchange.csv_writer import write_csv
from histogui.files import is_occupied, written_whole


def export_table(project: Path, task: Task, folder: Path, report: Report = silent) -> int:
    """Make `folder`, with `labels.csv` and the pictures, and return how many there are.

    It holds readers' names, but neither cases' nor slides'.
    """
    if is_occupied(folder):
        raise HistoGUIError(f"{folder} is not empty; export into a new folder.")
    examples = read_project(project, task).items
    if not examples:
        raise HistoGUIError(f"{project} holds nothing for {task.name}; label some items first.")
    answer_columns = (*(task.keys if task.multi_label else ["label"]), NOT_TARGET.key)
    columns = ("mask",) if task.kind == "outlines" else ("reader", *answer_columns)
    rows: list[tuple[object, ...]] = []
    with written_whole(folder) as draft:
        (draft / "images").mkdir(parents=True)
        for number, example in enumerate(examples):
            report(Progress("Writing pictures", number, len(examples)))
            image, mask = f"images/{number:06}.png", f"images/{number:06}-mask.png"
            Image.fromarray(example.load()).save(draft / image)
            where = (image, example.group, example.mpp, example.split)
            if example.load_instances:
                Image.fromarray(example.load_instances().astype(np.uint16)).save(draft / mask)
                rows.append((*where, mask))
            rows += [(*where, reader, *_cells(said, task)) for reader, said in _said(example, task)]
        write_csv(draft / "labels.csv", ("image", "group", "mpp", "split", *columns), rows)
        if folder.exists():
            folder.rmdir()
    return len(examples)


def _said(example: Example, task: Task) -> Iterator[tuple[str, Mapping[str, bool]]]:
    """A table has no adjudication, so a final answer takes the place of the votes on it."""
    final = example.adjudicated or {}
    if final:
        yield "adjudicated", final
        if not task.multi_label or NOT_TARGET.key in final:
            return
    overruled = {*final, NOT_TARGET.key} if final else set()
    for reading in example.readings:
        if rest := {key: flag for key, flag in reading.answers.items() if key not in overruled}:
            yield reading.reader, rest


def _cells(answers: Mapping[str, bool], task: Task) -> list[object]:
    rejected = NOT_TARGET.key in answers
    if task.multi_label:
        return [*map(answers.get, task.keys), rejected]
    return [None if rejected else next(iter(answers)), rejected]
