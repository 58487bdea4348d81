"""A slide's human work as GeoJSON for QuPath."""

from pathlib import Path

import numpy as np
import shapely

from histogui.domain.ballot import Ballot, tally
from histogui.domain.corrections import arrays
from histogui.domain.drawing import Annotation
from histogui.domain.geometry import polygons
from histogui.domain.task import NOT_TARGET, Task
from histogui.domain.vote import CLASS, PRESENT
from histogui.exchange.geojson_writer import Feature, write_geojson
from histogui.project.annotations import corrected
from histogui.project.ballots import ballots, voted_tasks
from histogui.project.store import Project, derived_id

type Origin = tuple[float, float]
"""The corner of the slide's bounds, which is QuPath's (0, 0)."""

# QuPath drops the properties that it does not know, but keeps metadata.
KIND_KEY = "histogui"
NOTE_KEY = "ANNOTATION_DESCRIPTION"
NOT_ANNOTATIONS = ("votes", "corrected nucleus")


def export_geojson(project: Project, slide: str, path: Path, origin: Origin = (0, 0)) -> int:
    """Write a slide's annotations, drawn nuclei and voted items, and return how many."""
    features = [_annotation(annotation) for annotation in project.all(Annotation, slide)]
    drawn = corrected(project, slide, []).added
    properties = {"objectType": "detection", "metadata": {KIND_KEY: "corrected nucleus"}}
    for ring, shape in zip(drawn, polygons(arrays(drawn)), strict=True):
        features.append(Feature(derived_id(slide, ring), shape, properties))
    for task in voted_tasks(project):
        voted = (b for b in ballots(project, task, slide) if b.votes or b.adjudicated)
        features += [_ballot(ballot, task) for ballot in voted if not ballot.retired]
    write_geojson(path, features, origin)
    return len(features)


def _annotation(annotation: Annotation) -> Feature:
    metadata = {KIND_KEY: annotation.shape} | (
        {NOTE_KEY: annotation.note} if annotation.note else {}
    )
    properties: dict[str, object] = {"objectType": "annotation", "metadata": metadata}
    colour = {"color": annotation.colour} if annotation.colour else {}
    if annotation.name:
        properties["name"] = annotation.name
    if annotation.classification:
        properties["classification"] = {"name": annotation.classification, **colour}
    else:
        properties |= colour
    outline = annotation.outline
    if annotation.has_area and not polygons([outline])[0].is_empty:
        geometry = shapely.Polygon(outline, annotation.holes)
    else:
        moves = np.ptp(outline, axis=0).any()
        geometry = shapely.LineString(outline) if moves else shapely.Point(outline[0])
    is_ellipse = annotation.shape == "ellipse" and geometry.area > 0 and not annotation.holes
    return Feature(annotation.id, geometry, properties, is_ellipse)


def _ballot(ballot: Ballot, task: Task) -> Feature:
    if ballot.not_target:
        names = [NOT_TARGET.title]
    elif task.multi_label:
        names = [label.title for label in task.labels if ballot.consensus(label.key) == PRESENT]
    else:
        names = [label.title for label in task.labels if ballot.consensus(CLASS) == label.key]
    chosen, answered = (counts[0].tolist() for counts in tally([ballot], task))
    shares = zip(task.keys, chosen, answered, strict=True)
    properties: dict[str, object] = {
        "objectType": "detection",
        "measurements": {"readers": len(ballot.votes)}
        | {f"share of votes: {key}": yes / total for key, yes, total in shares if total},
        "metadata": {KIND_KEY: "votes", "task": task.name},
    }
    if names:
        properties["classification"] = {"names": names} if names[1:] else {"name": names[0]}
    return Feature(
        derived_id(ballot.item.id), polygons(arrays([ballot.item.outline]))[0], properties
    )
