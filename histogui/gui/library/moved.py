"""A listed slide is known by its content, wherever it lies and whatever it is called."""

from pathlib import Path

from histogui.domain.progress import Report
from histogui.project import cases
from histogui.project.cases import SlideEntry
from histogui.project.store import Project
from histogui.slides import Slide, find_slides, open_slide


def open_entry(entry: SlideEntry) -> Slide | None:
    """From any path at which it was seen; None if none of them holds it now."""
    opened: list[Slide] = []

    def fingerprint(path: Path) -> str:
        opened.append(open_slide(path))
        return opened[-1].info.fingerprint

    return opened[-1] if cases.locate(entry, fingerprint) else None


def find_moved(project: Project, folder: Path, report: Report) -> dict[str, Path]:
    """Look for all of the project's missing slides under a folder."""
    return cases.relink(project, find_slides([folder]), _fingerprint, report)


def _fingerprint(path: Path) -> str:
    with open_slide(path) as slide:
        return slide.info.fingerprint
