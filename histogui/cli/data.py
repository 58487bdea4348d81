"""The DATA argument: tables of labels, or a project."""

from collections.abc import Sequence
from pathlib import Path

from histogui.domain.errors import HistoGUIError
from histogui.domain.task import Task
from histogui.examples.example import Examples
from histogui.examples.table import read_table


def read_data(paths: Sequence[Path], task: Task | None) -> Examples:
    """Without a task, the first path defines it."""
    first = read_table(paths[0], task)
    others = [read_table(path, first.task) for path in paths[1:]]
    if task and first.task.keys != task.keys:
        raise HistoGUIError(f"{paths[0]} is for the task {first.task.name}, not {task.name}.")
    return Examples(first.task, sum((each.items for each in others), first.items), first.local)
