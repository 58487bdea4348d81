"""A model as one file, to carry to another workstation."""

import shutil
import zipfile
import zlib
from pathlib import Path

from safetensors import SafetensorError, safe_open

from histogui.catalog import library
from histogui.catalog.model import CARD_FILE, WEIGHTS_FILE, Model, read_model, seal
from histogui.domain.errors import HistoGUIError
from histogui.domain.task import BUILT_IN, Task
from histogui.files import written_whole

SUFFIX = ".histomodel"
_MAX_BYTES = {CARD_FILE: 64 * 2**20, WEIGHTS_FILE: 4 * 2**30}
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, RuntimeError, SafetensorError)


def export_model(model: Model, path: Path) -> None:
    with written_whole(path) as draft, zipfile.ZipFile(draft, "w") as archive:
        for name in _MAX_BYTES:
            archive.write(model.folder / name, name)


def import_model(path: Path, own_lab: bool = False) -> Model:
    """Add it to the library, unless it is there. It is not in use until it is approved.

    Unless it is from the reader's `own_lab`, it does not count as checked on their material.
    Only the two known members are read, so no name in the archive can lead anywhere.
    """
    staged = library.folder() / ".import"
    shutil.rmtree(staged, ignore_errors=True)
    staged.mkdir(parents=True)
    try:
        card = _unpack(path, staged).card
        if seal(card, staged).version != card.version:
            raise HistoGUIError(f"{path} was changed after its training; export the model again.")
        _require_same_labels(path, card.task)
        return library.add(Model(staged, card if own_lab else card.in_another_lab()))
    finally:
        shutil.rmtree(staged, ignore_errors=True)


def _require_same_labels(path: Path, task: Task) -> None:
    """Votes and approvals go by a task's name, so one name must not mean two things."""
    known = (*BUILT_IN.values(), *(model.card.task for model in library.all_models()))
    for other in (other for other in known if other.name == task.name):
        if (other.unit, other.kind, set(other.keys)) != (task.unit, task.kind, set(task.keys)):
            raise HistoGUIError(
                f"{path} has other labels than the task {task.name} has here; "
                "train it again under another task's name."
            )


def _unpack(path: Path, folder: Path) -> Model:
    try:
        with zipfile.ZipFile(path) as archive:
            for name, limit in _MAX_BYTES.items():
                if archive.getinfo(name).file_size > limit:
                    raise HistoGUIError(
                        f"{path} holds a {name} of over {limit >> 20} MB; export a smaller model."
                    )
                archive.extract(name, folder)
        with safe_open(folder / WEIGHTS_FILE, "numpy"):
            pass
    except _DAMAGE as error:
        raise HistoGUIError(
            f"{path} is not a HistoGUI model, or is damaged; export it again."
        ) from error
    try:
        return read_model(folder)
    except HistoGUIError as error:
        raise HistoGUIError(str(error).replace(str(folder), str(path))) from error
