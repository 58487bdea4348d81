"""Many small slides in one go, as the photographs of a case are."""

from collections.abc import Sequence
from functools import partial

from histogui.analysis.run import analyse
from histogui.domain.errors import Cancelled
from histogui.domain.progress import Progress, Report, silent
from histogui.log import explain
from histogui.results.request import Request


def analyse_each(requests: Sequence[Request], report: Report = silent) -> list[str]:
    """One that fails does not stop the others. Returns a sentence for each such."""

    def step(done: int, _: Progress | None = None) -> None:
        report(Progress(f"Analysing photograph {done + 1} of {len(requests)}", done, len(requests)))

    failures = []
    for done, request in enumerate(requests):
        step(done)  # first, so that the caller knows which one it was if the process dies
        try:
            analyse(request, partial(step, done))
        except Cancelled:
            raise
        except Exception as error:
            failures.append(explain(error))
    return failures
