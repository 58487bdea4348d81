"""`histogui evaluate`"""

import json
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.table import Table

from histogui.catalog.card import Figures
from histogui.catalog.library import find_model
from histogui.cli.console import progress_bar, say
from histogui.cli.data import read_data

_COLUMNS = ("present", "auc", "auc_low", "auc_high", "f1", "ece", "ece_floor")


def command(
    data: Annotated[Path, typer.Argument(help="A table, its folder, or a project.")],
    model: Annotated[str, typer.Option(help="A model's name or folder.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print every figure as JSON.")] = False,
    recalibrate: Annotated[
        Path | None, typer.Option(help="Also write the model, calibrated on DATA, to this folder.")
    ] = None,
    figures_to: Annotated[
        Path | None, typer.Option("--figures", help="Write the plots, as PNG, into this folder.")
    ] = None,
    device: Annotated[str | None, typer.Option(help="cuda, mps or cpu.")] = None,
) -> None:
    """Measure a model on labelled examples from groups that it has not seen."""
    measured = find_model(model)
    examples = read_data([data], measured.card.task)
    from histogui.training import evaluate

    with progress_bar() as report:
        if recalibrate:
            measured = evaluate.recalibrate(examples, measured, recalibrate, device, report)
            say(f"Wrote {measured.card.version} to {recalibrate}.")
            figures = measured.card.figures
        else:
            (figures,) = evaluate.evaluate(examples, [measured], device, report)
    assert figures is not None
    if figures_to:
        from histogui.exchange.plots import write_plots

        write_plots(measured.card, figures, figures_to)
    if as_json:
        details = figures.model_dump(mode="json", exclude={"overall"})
        print(json.dumps({"model": measured.card.version, **figures.overall, **details}, indent=1))
    else:
        show(figures)


def show(figures: Figures) -> None:
    console, material = Console(markup=False, highlight=False), figures.material
    groups = "groups, the same slides as in training" if material.same_slides else "unseen groups"
    console.print(f"{figures.method}: {material.items} images from {material.groups} {groups}.")
    console.print(", ".join(f"{name} {value:g}" for name, value in figures.overall.items()))
    if figures.per_label:
        table = Table("label", *_COLUMNS, box=None)
        for key, scores in figures.per_label.items():
            table.add_row(key, *(f"{scores[c]:g}" if c in scores else "" for c in _COLUMNS))
        console.print(table)
