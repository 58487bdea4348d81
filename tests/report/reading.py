"""Making a report, and reading it back."""

from pypdf import PdfReader

from histogui.project import cases
from histogui.slides import open_slide


def add_case(project, *paths, name="C-1", **more):
    slides = {}
    for path in paths:
        with open_slide(path) as slide:
            slides[slide.info.fingerprint] = path
    return cases.add_case(project, name, slides=slides, **more)


def text_of(path):
    """With single spaces, wherever lines and cells end."""
    return " ".join(" ".join(page.extract_text() for page in PdfReader(path).pages).split())


def pictures_in(path):
    return [picture.image for page in PdfReader(path).pages for picture in page.images]
