"""Annotations from QuPath, ASAP and ImageScope."""

from collections import Counter
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from histogui.domain.drawing import Annotation, bounds
from histogui.domain.errors import HistoGUIError
from histogui.domain.region import Region
from histogui.exchange.annotation_xml import parse_xml
from histogui.exchange.qupath_in import parse_geojson
from histogui.intake.text import read_text
from histogui.project.store import Project, derived_id

MAX_BYTES = 128 * 2**20
MAX_SHAPES = 100_000
MAX_PARTS = 5_000_000
"""Vertices and all other elements, lists and objects: each takes memory, however short."""


@dataclass(frozen=True)
class AnnotationsTaken:
    shapes: Counter[str]
    """How many of each shape were new or changed."""
    unchanged: int

    def __str__(self) -> str:
        taken = ", ".join(f"{count:,} × {shape}" for shape, count in self.shapes.most_common())
        known = f"; {self.unchanged:,} already there" if self.unchanged else ""
        return f"Took {taken or 'nothing new'}{known}."


def read_annotations(path: Path, origin: tuple[float, float] = (0, 0)) -> list[Annotation]:
    """The file's shapes on no slide yet, with the ids that it gives them, if any.

    `origin` is the corner of the slide's bounds, from which only QuPath counts.
    """
    text = read_text(path, MAX_BYTES, "export fewer objects at a time").lstrip("\ufeff \t\r\n")
    if not text:
        raise HistoGUIError(f"{path} is empty or is not text; export it again.")
    if sum(map(text.count, "<[{")) > MAX_PARTS:
        raise HistoGUIError(f"{path} holds over {MAX_PARTS:,} vertices; export fewer at a time.")
    try:
        parsed = parse_xml(text) if text.startswith("<") else parse_geojson(text, origin)
        shapes = list(islice(parsed, MAX_SHAPES + 1))
    except (ValueError, SyntaxError, RecursionError) as error:
        cause = "it is nested too deeply" if isinstance(error, RecursionError) else error
        raise HistoGUIError(
            f"{path} cannot be read as annotations ({cause}); export it again as QuPath GeoJSON, "
            "ASAP XML or ImageScope XML."
        ) from error
    if len(shapes) > MAX_SHAPES:
        raise HistoGUIError(f"{path} holds over {MAX_SHAPES:,} shapes; export fewer at a time.")
    return shapes


def import_annotations(
    project: Project,
    slide: str,
    path: Path,
    extent: Region,
    origin: tuple[float, float] = (0, 0),
) -> AnnotationsTaken:
    """Take all of a file as one edit, or none. Taking it again adds nothing.

    `extent` is the whole slide, by which another slide's annotations are told.
    """
    shapes = read_annotations(path, origin)
    if stray := sum(not bounds(s.points).grown(1).intersection(extent) for s in shapes):
        raise HistoGUIError(
            f"{path} has {stray} of {len(shapes)} shapes wholly outside this slide, so none was "
            "taken; check that it was drawn on this slide."
        )
    known = {annotation.id: annotation for annotation in project.all(Annotation, slide)}
    taken: Counter[str] = Counter()
    seen: Counter[str] = Counter()
    with project.edit("import annotations") as edit:
        for shape in shapes:
            given = shape.id or repr((shape.shape, shape.points))
            seen[given] += 1  # The parts of one object share its id.
            ours = given in known and seen[given] == 1
            id = given if ours else derived_id(slide, given, seen[given])
            note = shape.note or (known[id].note if id in known else "")
            annotation = replace(shape, id=id, slide=slide, note=note)
            if annotation != known.get(id):
                edit.put(annotation)
                taken[annotation.shape] += 1
    return AnnotationsTaken(taken, len(shapes) - taken.total())
