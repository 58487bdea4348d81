"""Models with a real card and version, whose weights are one number."""

import shutil

import numpy as np
from safetensors.numpy import save_file

from histogui.catalog import library
from histogui.catalog.model import WEIGHTS_FILE, Model, seal
from histogui.domain.task import THYROID
from tests.results import planted


def staged(folder, weight, task=THYROID, **fields):
    folder.mkdir(parents=True)
    save_file({"weight": np.array([weight], np.float32)}, folder / WEIGHTS_FILE)
    return Model(folder, seal(planted.model(task, **fields).card, folder))


def loadable(folder):
    """The bundled thyroid model under another version."""
    bundled = library.find_model("thyroid")
    shutil.copytree(bundled.folder, folder)
    return Model(folder, seal(bundled.card.model_copy(update={"min_confidence": 0.1}), folder))


def shelved(weight, task=THYROID, **fields):
    return library.add(staged(library.folder() / f".{weight}", weight, task, **fields))
