"""`histogui report`: one case of a project as a PDF."""

import threading
from pathlib import Path
from typing import Annotated, cast

import typer

from histogui.cli.console import progress_bar, say
from histogui.jobs.job import Job
from histogui.jobs.worker import Worker


def command(
    project: Annotated[Path, typer.Argument(help="The project's folder.")],
    case: Annotated[str, typer.Option(help="The case's name.")],
    out: Annotated[Path, typer.Option(help="The PDF file to write.")],
    reader: Annotated[
        str | None,
        typer.Option(help="Who it is for. Without it, every reader is taken to have seen it."),
    ] = None,
    blind: Annotated[
        bool, typer.Option("--blind", help="Only that reader's work, and nothing of the model's.")
    ] = False,
    with_labels: Annotated[
        bool,
        typer.Option("--with-labels", help="Add label and macro images, which may name a patient."),
    ] = False,
) -> None:
    """Write a case's report from the results and votes that there are; nothing is analysed."""
    arguments = {"project": project, "case": case, "out": out, "reader": reader}
    options = {"blind": blind, "with_labels": with_labels}
    job = Job("The report", "histogui.report.write:write_report", {**arguments, **options})
    worker = Worker()  # a decoder that crashes then ends in a sentence
    try:
        with progress_bar() as report:
            notes = cast(list[str], worker.run(job, report, threading.Event()))
    finally:
        worker.stop()
    for note in (*notes, f"Wrote {out}."):
        say(note)
