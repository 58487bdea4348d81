"""From examples and a recipe to a model's folder."""

import hashlib
import shutil
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import numpy as np

from histogui.catalog.card import Architecture, ModelCard, group_hash
from histogui.catalog.library import find_model, model_in_use
from histogui.catalog.model import WEIGHTS_FILE, Model, seal
from histogui.catalog.vetting import SEGMENTER
from histogui.domain.errors import HistoGUIError
from histogui.domain.progress import Report, silent
from histogui.domain.task import COLORECTAL, THYROID, Task
from histogui.examples.example import Examples
from histogui.files import is_occupied, written_whole
from histogui.networks.device import choose_device
from histogui.networks.weights import save_weights
from histogui.training import splits
from histogui.training.about import About
from histogui.training.classifiers import train_classifier
from histogui.training.loop import Run
from histogui.training.origin import shows_one_cell
from histogui.training.progress import Tracker
from histogui.training.recipe import SCRATCH, TIMM, Recipe
from histogui.training.segmenters import train_segmenter, with_splits


def train(
    examples: Examples,
    recipe: Recipe,
    out: Path,
    about: About = About(),  # noqa: B008 (it is frozen)
    command: str = "",
    device: str | None = None,
    report: Report = silent,
) -> Model:
    """Train into the new folder `out`, which appears only when the model is whole.

    A run that was stopped resumes when it is asked for again with the same examples and recipe.
    """
    if is_occupied(out):
        raise HistoGUIError(f"{out} already exists; give a new folder for the model.")
    outlines = examples.task.kind == "outlines"
    parent = _parent(recipe, examples.task)
    if outlines:
        examples = with_splits(examples, recipe.seed)
        examples = replace(examples, task=parent.card.task) if parent else examples
    card = _first_card(examples, recipe, out.name, parent, about, command)
    checkpoints = out.with_name(f"{out.name}.checkpoints")
    own = checkpoints / _run_key(examples, recipe, parent)
    run = Run(recipe, choose_device(device), own, Tracker(report))
    trainer = train_segmenter if outlines else train_classifier
    card, network = trainer(card, examples, parent, run, report)
    curves = {name: [s.known() for s in scores] for name, scores in run.tracker.curves.items()}
    card = card.model_copy(
        update={"curves": curves, "settings": card.settings | {"device": run.device.description}}
    )
    if out.exists():
        out.rmdir()
    with written_whole(out) as draft:
        draft.mkdir()
        save_weights(network, draft / WEIGHTS_FILE)
        card = seal(card, draft)
    shutil.rmtree(checkpoints)
    return Model(out, card)


def _parent(recipe: Recipe, task: Task) -> Model | None:
    if recipe.start is None:
        nearest = THYROID if task.unit == "nucleus" or shows_one_cell(task) else COLORECTAL
        return model_in_use(task.name) or find_model(nearest.name)
    if recipe.start != SCRATCH and not recipe.start.startswith(TIMM):
        return find_model(recipe.start)
    if (recipe.start == SCRATCH) != (task.kind == "outlines"):
        raise HistoGUIError(
            f"The task {task.name} cannot start from {recipe.start}; outlines start from a model "
            f"or from {SCRATCH}, and labels from a model or from {TIMM}NAME."
        )
    return None


def _first_card(
    examples: Examples, recipe: Recipe, name: str, parent: Model | None, about: About, command: str
) -> ModelCard:
    items, earlier = examples.items, parent.card if parent else None
    same_task = earlier if earlier and earlier.task.name == examples.task.name else None
    is_test = np.array([example.split == "test" for example in items], bool)
    pool, test = np.flatnonzero(~is_test), np.flatnonzero(is_test)
    seen = {group_hash(items[n].group) for n in pool}.union(earlier.seen_groups if earlier else ())
    test_is_new = splits.unseen(items, [earlier] if earlier else [], as_parents=True)[test].all()
    same_slides = test_is_new and splits.cuts_groups(items, pool, test)
    return ModelCard(
        name=name,
        version="",
        created=datetime.now(UTC).replace(microsecond=0),
        task=examples.task,
        architecture=Architecture(backbone=SEGMENTER),
        stain=about.stain or (same_task.stain if same_task else None),
        credits=tuple(dict.fromkeys(about.credits + (earlier.credits if earlier else ()))),
        limits=tuple(dict.fromkeys(about.limits + (same_task.limits if same_task else ()))),
        command=command,
        settings=recipe.model_dump(mode="json"),
        seed=recipe.seed,
        parent=earlier.version if earlier else None,
        seen_groups=tuple(sorted(seen)),
        unseen_split=splits.test_rows_hash(items) if same_slides else None,
    )


def _run_key(examples: Examples, recipe: Recipe, parent: Model | None) -> str:
    """Checkpoints serve only the run that made them."""
    labels = [(e.name, e.group, e.mpp, e.split, e.readings, e.adjudicated) for e in examples.items]
    whole = examples.task, labels, recipe, parent.card.version if parent else None
    return hashlib.sha256(repr(whole).encode()).hexdigest()[:16]
