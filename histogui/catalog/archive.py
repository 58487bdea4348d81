"""A model as one file, to carry to another workstation."""

import shutil
import zipfile
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from safetensors import SafetensorError, safe_open

from histogui.catalog import library
from histogui.catalog.model import CARD_FILE, WEIGHTS_FILE, Model, read_model, seal
from histogui.catalog.vetting import MAX_CARD_BYTES, MAX_WEIGHTS_BYTES, NO_PICKLES, pickle_among
from histogui.domain.errors import HistoGUIError
from histogui.domain.task import BUILT_IN, Task
from histogui.files import written_whole
from histogui.intake.archive import Archive

SUFFIX = ".histomodel"
_MAX_BYTES = {CARD_FILE: MAX_CARD_BYTES, WEIGHTS_FILE: MAX_WEIGHTS_BYTES}


def export_model(model: Model, path: Path) -> None:
    model.check_weights()
    with (
        written_whole(path) as draft,
        zipfile.ZipFile(draft, "w", strict_timestamps=False) as archive,
    ):
        for name in _MAX_BYTES:
            archive.write(model.folder / name, name)


def import_model(
    path: Path, own_lab: bool = False, try_out: Callable[[Model], object] | None = None
) -> Model:
    """Add it to the library, unless it is there. It is not in use until it is approved.

    Unless it is from the reader's `own_lab`, it does not count as checked on their material.
    `try_out` is given the unpacked model, and may refuse it.
    """
    staged = library.folder() / ".import"
    shutil.rmtree(staged, ignore_errors=True)
    staged.mkdir(parents=True)
    try:
        model = _unpack(path, staged)
        card = model.card
        if seal(card, staged).version != card.version:
            raise HistoGUIError(f"{path} was changed after its training; export the model again.")
        _require_same_labels(path, card.task)
        if try_out:
            try_out(model)
        return library.add(Model(staged, card if own_lab else card.in_another_lab()))
    except HistoGUIError as error:
        raise HistoGUIError(str(error).replace(str(staged), str(path))) from error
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
    with closing(Archive(path, sum(_MAX_BYTES.values()))) as archive:
        if pickle := pickle_among(archive.sizes):
            raise HistoGUIError(f"{path} holds the pickle {pickle}, {NO_PICKLES}.")
        for name, limit in _MAX_BYTES.items():
            if name not in archive.sizes:
                raise _no_model(path)
            if archive.sizes[name] > limit:
                raise HistoGUIError(
                    f"{path} holds a {name} of over {limit >> 20} MB; export a smaller model."
                )
            with (folder / name).open("wb") as target:
                archive.copy(name, target)
    model = read_model(folder)
    model.check_weights()
    try:
        with safe_open(model.weights, "numpy"):
            return model
    except SafetensorError as error:
        raise _no_model(path) from error


def _no_model(path: Path) -> HistoGUIError:
    return HistoGUIError(f"{path} is not a HistoGUI model, or is damaged; export it again.")
