"""The jobs with which the window makes and measures a lab's models. None puts one in use."""

from dataclasses import replace
from datetime import UTC, datetime
from functools import cache
from pathlib import Path

import torch

from histogui.catalog import library
from histogui.catalog.comparison import Comparison, save_comparison
from histogui.catalog.model import Model, read_model
from histogui.domain.errors import HistoGUIError
from histogui.domain.progress import Progress, Report, silent
from histogui.examples import mhist
from histogui.examples.example import Examples
from histogui.examples.from_project import read_project
from histogui.examples.table import read_table
from histogui.training import inventory
from histogui.training.about import About
from histogui.training.evaluate import evaluate, recalibrate
from histogui.training.order import Order, discard, workspace
from histogui.training.progress import TrainingProgress
from histogui.training.train import train

_MHIST = About(
    stain="H&E",
    credits=("MHIST (Wei et al. 2021), labelled by seven pathologists.",),
    limits=("It is derived from MHIST, whose terms forbid passing on derived works.",),
)


def carry_out(order: Order, report: Report = silent) -> Model:
    """Add the standing order's model to the library, compared with the one in use if it can be.

    Called again after any interruption, it goes on from the last finished epoch.
    """
    _leave_a_core_free()
    examples, about = _material(order)
    in_use, out = library.model_in_use(order.task.name), workspace() / "model"
    if out.exists():
        candidate = read_model(out)
    elif order.recipe:
        candidate = train(examples, order.recipe, out, about, report=_as_one_stage(report))
    else:
        assert in_use is not None
        candidate = recalibrate(examples, in_use, out, report=report)
    if in_use and in_use.card.version != candidate.card.version:
        _compare(examples, order.source, [candidate, in_use], report)
    model = library.add(candidate)
    discard()
    return model


def compare(project: Path, one: Model, other: Model, report: Report = silent) -> None:
    """Measure both on the project's test cases, for `last_comparison` to find."""
    _leave_a_core_free()
    if not _compare(read_project(project, one.card.task), project, [one, other], report):
        work = "corrected regions" if one.card.task.kind == "outlines" else "check votes"
        raise HistoGUIError(
            f"{project} has no {work} in a test case that is new to both models; "
            "the Training page lists the test cases, so add some there."
        )


def _compare(examples: Examples, source: Path, models: list[Model], report: Report) -> bool:
    if not inventory.testing(examples, [model.card for model in models]).items:
        return False
    figures = evaluate(examples, models, report=lambda p: report(replace(p, stage="Comparing")))
    by_version = {model.card.version: own for model, own in zip(models, figures, strict=True)}
    save_comparison(Comparison(at=datetime.now(UTC), source=source.name, figures=by_version))
    return True


def _material(order: Order) -> tuple[Examples, About]:
    if order.as_of is None:
        about = _MHIST if mhist.is_download(order.source) else About()
        return read_table(order.source, order.task), about
    examples = read_project(order.source, order.task, order.as_of)
    return examples, About(stain=examples.stains)


def _as_one_stage(report: Report) -> Report:
    """The time left is reckoned per stage: the fits are one, but for those that are only loaded."""
    begun: set[str] = set()
    under_way = False

    def renamed(progress: Progress) -> None:
        nonlocal under_way
        if isinstance(progress, TrainingProgress):
            under_way |= progress.stage in begun  # a fit that is loaded reports just once
            begun.add(progress.stage)
            progress = replace(progress, stage="Training" if under_way else "Preparing")
        report(progress)

    return renamed


@cache
def _leave_a_core_free() -> None:
    torch.set_num_threads(max(1, torch.get_num_threads() - 1))
