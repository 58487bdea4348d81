"""Readers' verdicts on the groups of a smear."""

from collections import defaultdict

import shapely

from histogui.domain.adequacy import GroupVerdict
from histogui.domain.corrections import arrays
from histogui.domain.drawing import Points
from histogui.domain.geometry import polygons
from histogui.project.identity import Identities
from histogui.project.store import Project, derived_id


def judge_group(project: Project, slide: str, outline: Points, nuclei: int, confirm: bool) -> None:
    with project.edit("judge group") as edit:  # the audit trail shows no one's answers
        id = f"{derived_id(slide, outline)}:{edit.author}"
        edit.put(GroupVerdict(id, slide, edit.author, outline, nuclei, confirm))


def verdicts(project: Project, slide: str) -> dict[str, list[GroupVerdict]]:
    """By reader. A group that was judged twice, as after a merge, counts once: as it was last."""
    identity, by_reader = Identities(project), defaultdict(list)
    for verdict in project.all(GroupVerdict, slide):
        by_reader[identity(verdict.reader)].append(verdict)
    return {reader: _latest(own) for reader, own in by_reader.items()}


def own_verdicts(project: Project, slide: str) -> list[GroupVerdict]:
    return verdicts(project, slide).get(Identities(project)(project.reader.id), [])


def _latest(oldest_first: list[GroupVerdict]) -> list[GroupVerdict]:
    shapes = polygons(arrays([verdict.outline for verdict in oldest_first]))
    first, second = shapely.STRtree(shapes).query(shapes, predicate="intersects")
    shared = shapely.area(shapely.intersection(shapes[first], shapes[second]))
    smaller = shapely.area([shapes[first], shapes[second]]).min(axis=0)
    outdated = set(first[(first < second) & (shared >= smaller / 2)].tolist())
    return [verdict for place, verdict in enumerate(oldest_first) if place not in outdated]
