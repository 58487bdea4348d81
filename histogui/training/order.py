"""The run that the window asked for, kept on disk until it is done, so that it can resume."""

import shutil
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict

from histogui.catalog import library
from histogui.domain.errors import HistoGUIError
from histogui.domain.task import Task
from histogui.files import written_whole
from histogui.training.recipe import Recipe

_FILE = "order.json"


class Order(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    format: Literal[1] = 1
    task: Task
    recipe: Recipe | None
    """None keeps the weights of the model in use, and only measures and recalibrates it."""
    source: Path
    """A project, or a table of labels."""
    as_of: int | None = None
    """For a project, its `latest` when the order was placed. Later votes are for the next run."""
    stopped: bool = False
    """It was cancelled or it failed, so it resumes only when someone asks."""


def workspace() -> Path:
    """Holds the order, its checkpoints and its model until that is added to the library."""
    return library.folder() / ".training"


def place(order: Order) -> Order:
    """Make this the standing order, in place of any other.

    Its start is fixed now, since another model may be approved before it resumes.
    """
    in_use = library.model_in_use(order.task.name)
    if order.recipe and order.recipe.start is None and in_use:
        recipe = order.recipe.model_copy(update={"start": in_use.card.version})
        order = order.model_copy(update={"recipe": recipe})
    discard()
    return save(order)


def save(order: Order) -> Order:
    with written_whole(workspace() / _FILE) as draft:
        draft.write_text(order.model_dump_json(indent=1), encoding="utf-8")
    return order


def standing() -> Order | None:
    path = workspace() / _FILE
    try:
        return Order.model_validate_json(path.read_bytes()) if path.exists() else None
    except ValueError as error:
        raise HistoGUIError(
            f"{path} is damaged or from a newer HistoGUI, so the last training cannot resume; "
            "train again."
        ) from error


def discard() -> None:
    (workspace() / _FILE).unlink(missing_ok=True)  # first, in case the rest is cut short
    if workspace().exists():
        shutil.rmtree(workspace())
