"""Reading what was found on each photograph of a case. All of it touches the disk."""

from dataclasses import dataclass

from histogui.project.store import Project
from histogui.results.human import HumanWork, human_work, lay_over
from histogui.results.reader import Results, read_results
from histogui.results.request import Request


@dataclass(frozen=True)
class Page:
    request: Request | None
    found: Results | None = None
    work: HumanWork | None = None
    results: Results | None = None
    """What was found, with the readers' work laid over it."""


def read_page(project: Project, before: Page) -> Page:
    """The very same page if nothing on it has changed."""
    request = before.request
    found = request and read_results(request, before.found)
    if not (request and found and found.areas):
        return Page(request)
    work = human_work(project, request)
    waiting = before.results and before.results.awaiting
    if found is before.found and work == before.work and not waiting:
        return before
    results = lay_over(found, work)
    _ = results.calls, results.groups  # worked out here, so that the UI thread only looks them up
    return Page(request, found, work, results)
