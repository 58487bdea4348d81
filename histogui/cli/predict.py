"""`histogui predict`"""

import math
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from histogui.catalog.library import find_model
from histogui.cli.console import progress_bar, say
from histogui.cli.data import read_data
from histogui.domain.errors import HistoGUIError
from histogui.exchange.csv_writer import write_csv


def command(
    data: Annotated[Path, typer.Argument(help="A table of images, its folder, or a project.")],
    model: Annotated[str, typer.Option(help="A model's name or folder.")],
    out: Annotated[Path, typer.Option(help="The CSV file to write.")],
    stain: Annotated[
        str, typer.Option(help="The images' stain. In another than the model's, it makes no call.")
    ] = "",
    device: Annotated[str | None, typer.Option(help="cuda, mps or cpu.")] = None,
) -> None:
    """Write calibrated probabilities for each image of a table."""
    chosen = find_model(model)
    if chosen.card.task.kind == "outlines":
        raise HistoGUIError(f"{model} gives outlines, not probabilities; use histogui analyze.")
    if out.exists() and any(out.samefile(t) for t in (data, data / "labels.csv") if t.exists()):
        raise HistoGUIError(f"{out} is the table of labels itself; give another file for --out.")
    examples = read_data([data], chosen.card.task, labelled=False)
    if stain:
        examples = replace(examples, items=tuple(replace(e, stain=stain) for e in examples.items))
    from histogui.training.predict import predict

    with progress_bar() as report:
        found = predict(examples, chosen, device, report)
    header = ["image", "status", *(f"p_{label.key}" for label in chosen.card.outputs)]
    rows = (
        [example.name, status, *(None if math.isnan(p) else round(p, 5) for p in row.tolist())]
        for example, status, row in zip(
            examples.items, found.statuses, found.probabilities, strict=True
        )
    )
    write_csv(out, header, rows, excel=False)
    if declined := Counter(status for status in found.statuses if status != "ok"):
        counts = ", ".join(f"{count:,} {status}" for status, count in declined.most_common())
        say(f"Of {len(found.statuses):,} images, the model makes no call on: {counts}.")
    for problem in found.problems:
        say(problem)
    if found.problems:
        raise typer.Exit(1)
