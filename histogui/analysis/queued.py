"""What a worker does for a slide of the window's queue."""

from pathlib import Path

from histogui.domain.progress import Report
from histogui.results.reader import read_results
from histogui.results.request import Request
from histogui.results.summary import in_words
from histogui.slides import SlideInfo, open_slide


def describe(path: Path) -> SlideInfo:
    with open_slide(path) as slide:
        return slide.info


def analyse_and_tell(request: Request, report: Report) -> str:
    """What was found, and what was not examined."""
    from histogui.analysis.run import analyse  # `describe` does without torch

    analyse(request, report)
    results = read_results(request)
    return in_words(results) if results else ""
