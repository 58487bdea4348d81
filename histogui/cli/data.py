"""The DATA argument: tables of labels, or a project."""

from collections.abc import Sequence
from pathlib import Path

from histogui.domain.task import Task
from histogui.examples.example import Examples
from histogui.examples.table import read_table
from histogui.project.store import is_project


def read_data(paths: Sequence[Path], task: Task | None, labelled: bool = True) -> Examples:
    """Without a task, the first path defines it."""
    first = _read(paths[0], task, labelled)
    others = [_read(path, first.task, labelled) for path in paths[1:]]
    return Examples(first.task, sum((each.items for each in others), first.items), first.local)


def _read(path: Path, task: Task | None, labelled: bool) -> Examples:
    if not is_project(path):
        return read_table(path, task, labelled)
    from histogui.examples.from_project import read_project

    return read_project(path, task)
