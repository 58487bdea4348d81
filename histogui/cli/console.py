"""What every command shows on stderr: progress, and failures as one sentence."""

import re
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from histogui import log
from histogui.domain.progress import Progress, Report

BUG_EXIT_CODE = 70
_CONTROLS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def say(message: str) -> None:
    """A name or a cell of a table that it quotes cannot steer the terminal."""
    print(_CONTROLS.sub(" ", message), file=sys.stderr)


@contextmanager
def plain_failures() -> Iterator[None]:
    """Whatever ends the block, or any thread meanwhile, is told in one sentence."""
    before, threading.excepthook = threading.excepthook, _tell_of_thread
    try:
        yield
    except Exception as error:
        say(log.explain(error))
        sys.exit(BUG_EXIT_CODE if log.is_bug(error) else 1)
    finally:
        threading.excepthook = before


def _tell_of_thread(stray: threading.ExceptHookArgs) -> None:
    say(log.explain(stray.exc_value or stray.exc_type()))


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
