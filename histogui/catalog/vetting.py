"""What a model may be, checked before anything is built from its card."""

import re
from collections.abc import Iterable
from pathlib import PurePath

from histogui.catalog.card import ModelCard
from histogui.domain.task import SIDES_PX

MAX_CARD_BYTES = 64 * 2**20
MAX_WEIGHTS_BYTES = 4 * 2**30
SEGMENTER = "nuclei-resnet"
"""The one architecture that outlines nuclei."""
_INPUT_PX = range(8, 2048 + 1)
_ARCHITECTURE = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,79}")
_PICKLES = {".bin", ".ckpt", ".joblib", ".pickle", ".pkl", ".pt", ".pth"}

NO_PICKLES = "which can run programs when it is loaded; use only weights in safetensors"


def pickle_among(names: Iterable[str]) -> str | None:
    return next((name for name in names if PurePath(name).suffix.lower() in _PICKLES), None)


def is_pickle(start: bytes) -> bool:
    """By nine bytes: a bare pickle, or torch's zip of one. In safetensors the last is a brace."""
    return start.startswith((b"\x80", b"PK")) and start[8:9] != b"{"


def objection_to(card: ModelCard) -> str | None:
    """In words that follow the card's path. Only `networks` can tell if an architecture exists."""
    task, view, outputs = card.task, card.preprocessing, len(card.outputs)
    backbone = card.architecture.backbone
    if not _ARCHITECTURE.fullmatch(backbone):
        return "names a path or a download in place of a known architecture"
    if task.kind == "outlines" and (backbone != SEGMENTER or task.mpp is None):
        return "names no known architecture and scale for outlines"
    if flaw := task.objection:
        return f"has a task with {flaw}"
    if view and not (view.view_px in SIDES_PX and view.input_px in _INPUT_PX):
        return f"asks for a network's input outside {_INPUT_PX[0]} to {_INPUT_PX[-1]:,} pixels"
    if view is None and task.kind != "outlines":
        return "does not say how its pictures are prepared"
    fit = card.calibration
    if fit and not len(fit.slopes) == len(fit.intercepts) == outputs:
        return "has a calibration that does not fit its labels"
    return None
