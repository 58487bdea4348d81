"""What every command shows on stderr: progress, and failures as one sentence."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from histogui.domain.errors import HistoGUIError, sentence
from histogui.domain.progress import Progress, Report


def say(message: str) -> None:
    print(message, file=sys.stderr)


@contextmanager
def plain_failures() -> Iterator[None]:
    try:
        yield
    except (HistoGUIError, OSError) as error:
        say(sentence(error))
        sys.exit(1)


@contextmanager
def progress_bar() -> Iterator[Report]:
    """A live bar on a terminal; in a log, one line per stage."""
    from rich import progress as rich
    from rich.console import Console

    console = Console(stderr=True)
    columns = (
        rich.TextColumn("{task.description}", markup=False),
        rich.BarColumn(),
        rich.MofNCompleteColumn(),
        rich.TimeRemainingColumn(),
    )
    live = console.is_terminal
    with rich.Progress(*columns, console=console, transient=True, disable=not live) as bar:
        task = bar.add_task("Starting", total=None)

        def report(progress: Progress) -> None:
            if not live and progress.stage != bar.tasks[task].description:
                say(progress.stage)
            bar.update(
                task, description=progress.stage, completed=progress.done, total=progress.total
            )

        yield report
