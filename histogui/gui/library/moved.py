"""A listed slide is known by its content, wherever it lies and whatever it is called."""

from pathlib import Path

from histogui.domain.progress import Report
from histogui.project import cases
from histogui.project.store import Project
from histogui.slides import find_slides, open_slide


def find_moved(project: Project, folder: Path, report: Report) -> dict[str, Path]:
    """Look for all of the project's missing slides under a folder."""
    return cases.relink(project, find_slides([folder]), _fingerprint, report)


def _fingerprint(path: Path) -> str:
    with open_slide(path) as slide:
        return slide.info.fingerprint
