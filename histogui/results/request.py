"""What to analyse, and which file holds the answer."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from histogui import storage
from histogui.catalog.model import Model
from histogui.domain.region import Region
from histogui.results.store import RESULTS_FORMAT


@dataclass(frozen=True)
class Request:
    """Requests that differ only in `region`, `first`, `device` or `stain` add to one file."""

    slide: Path
    fingerprint: str
    mpp: float
    """The slide's scale at level 0."""
    model: Model
    segmenter: Model | None = None
    """Outlines the nuclei for a `model` that classifies them; else it is ignored."""
    region: Region | None = None
    """None for the whole slide."""
    first: Region | None = None
    """Work spreads outwards from here."""
    device: str | None = None
    """None for the best that there is."""
    screener: Model | None = None
    """Says where the question of a model of tiles is not to be asked: see `screener_among`."""
    stain: str = ""
    """The slide's, as its case or the user states it. It bears only on how results are read."""

    @property
    def outliner(self) -> Model | None:
        """The model that finds the nuclei; None for a task of tiles."""
        task = self.model.card.task
        if task.kind == "outlines":
            return self.model
        return self.segmenter if task.unit == "nucleus" else None

    @property
    def key(self) -> str:
        """32 hex digits that stand for everything that shapes the results."""
        models = self.model, self.outliner, self.screener
        cards = [model.card.model_dump_json() for model in models if model]
        parts = (RESULTS_FORMAT, self.fingerprint, float(self.mpp), cards)
        return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]

    @property
    def path(self) -> Path:
        return results_folder(self.fingerprint) / f"{self.key}.sqlite"


def results_folder(fingerprint: str) -> Path:
    """Holds every result for one slide, so that they can be erased with it."""
    # A fingerprint may come from another workstation's file, and must not be able to name a path.
    name = hashlib.sha256(fingerprint.encode()).hexdigest()[:32]
    return storage.in_force().folder("results") / name
