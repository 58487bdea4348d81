"""The lab's own models on this workstation, and which model is in use for each task.

Nothing comes into use but by a named reader's approval. Rolling back is approving an earlier one.
"""

import itertools
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from filelock import FileLock
from pydantic import BaseModel, ConfigDict

from histogui import files, storage
from histogui.catalog.model import CARD_FILE, Model, bundled_models, read_model, seal
from histogui.domain.errors import HistoGUIError


class Approval(BaseModel):
    model_config = ConfigDict(frozen=True)

    task: str
    version: str
    reader: str
    at: datetime


class _Approvals(BaseModel):
    format: Literal[1] = 1
    approvals: tuple[Approval, ...] = ()


def folder() -> Path:
    return storage.connected("models")


def lab_models() -> list[Model]:
    """Oldest first. A damaged one is passed over here, and reported if it is the one in use."""
    models = []
    for card in folder().glob(f"[!.]*/{CARD_FILE}"):
        try:
            models.append(read_model(card.parent))
        except HistoGUIError:
            continue
    return sorted(models, key=lambda model: (model.card.created, model.card.name))


def all_models() -> list[Model]:
    return bundled_models() + lab_models()


def add(staged: Model) -> Model:
    """Move a model from a hidden folder of the library into it, unless that version is there."""
    for known in all_models():
        if known.card.version == staged.card.version:
            return known
    target = _next_folder(staged.card.task.name)
    card = seal(staged.card.model_copy(update={"name": target.name}), staged.folder)
    return Model(files.patiently(lambda: staged.folder.rename(target)), card)


def _next_folder(task: str) -> Path:
    stem = "".join(letter if letter.isalnum() else "-" for letter in task)
    return next(p for n in itertools.count(1) if not (p := folder() / f"{stem}-lab-{n}").exists())


def approvals() -> tuple[Approval, ...]:
    """Oldest first."""
    path = folder() / "approvals.json"
    try:
        return _Approvals.model_validate_json(path.read_bytes()).approvals if path.exists() else ()
    except ValueError as error:
        raise HistoGUIError(
            f"{path} is damaged or from a newer HistoGUI; restore it from a backup, "
            "or move it away and approve the models again."
        ) from error


def approve(model: Model, reader: str) -> None:
    """Put the model in use for its task."""
    card = model.card
    approval = Approval(
        task=card.task.name, version=card.version, reader=reader, at=datetime.now(UTC)
    )
    folder().mkdir(parents=True, exist_ok=True)
    with (
        FileLock(folder() / "approvals.lock"),
        files.written_whole(folder() / "approvals.json") as draft,
    ):
        record = _Approvals(approvals=(*approvals(), approval))
        draft.write_text(record.model_dump_json(indent=1), encoding="utf-8")


def succession(task: str) -> list[str]:
    """The versions that led to the one in use, which is last. Rolling back takes one off."""
    bundled = [model.card.version for model in bundled_models() if model.card.task.name == task]
    versions = bundled[:1]
    for approval in approvals():
        if approval.task == task:
            earlier = itertools.takewhile(approval.version.__ne__, versions)
            versions = [*earlier, approval.version]
    return versions


def model_in_use(task: str) -> Model | None:
    """The task's last approved model, else its bundled one."""
    versions = succession(task)
    if not versions:
        return None
    for model in all_models():
        if model.card.version == versions[-1]:
            return model
    raise HistoGUIError(
        f"The approved model {versions[-1]} is missing from {folder()} or is damaged; "
        "import it again, or approve another on the Models page."
    )


def find_model(name_or_folder: str) -> Model:
    """The bundled or approved model of that name or version, else the model in that folder."""
    usable = bundled_models()
    if name_or_folder not in (model.card.name for model in usable):
        approved = {approval.version for approval in approvals()}
        usable += [model for model in lab_models() if model.card.version in approved]
    for model in usable:
        if name_or_folder in (model.card.name, model.card.version):
            return model
    if Path(name_or_folder).is_dir():
        return read_model(Path(name_or_folder))
    raise HistoGUIError(
        f"There is no model called {name_or_folder}; give a model's folder or one of "
        f"{', '.join(model.card.name for model in usable)}."
    )
