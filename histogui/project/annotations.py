"""Saving what readers draw. `project.all(Annotation, slide)` and its like read it back."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from histogui.domain import corrections
from histogui.domain.arrays import Outline
from histogui.domain.drawing import (
    Annotation,
    CorrectedRegion,
    Correction,
    CorrectionKind,
    Points,
    as_points,
    bounds,
)
from histogui.project.patches import Patch
from histogui.project.placement import place
from histogui.project.store import Project, new_id


def draw(project: Project, annotation: Annotation) -> None:
    with project.edit(f"draw {annotation.shape}") as edit:
        edit.put(annotation)


def change(project: Project, annotation: Annotation) -> None:
    """Save an annotation's new points, name or note."""
    with project.edit("change annotation") as edit:
        edit.put(annotation)


def add_nucleus(project: Project, slide: str, drawn: ArrayLike) -> Correction:
    return _correct(project, slide, "add", [], [corrections.tidy(drawn)])


def delete_nuclei(project: Project, slide: str, outlines: Sequence[ArrayLike]) -> Correction:
    return _correct(project, slide, "delete", outlines, [])


def redraw_nucleus(project: Project, slide: str, old: ArrayLike, drawn: ArrayLike) -> Correction:
    return _correct(project, slide, "redraw", [old], [corrections.tidy(drawn)])


def split_nucleus(project: Project, slide: str, old: ArrayLike, cut: ArrayLike) -> Correction:
    return _correct(project, slide, "split", [old], corrections.split(old, cut))


def merge_nuclei(project: Project, slide: str, outlines: Sequence[ArrayLike]) -> Correction:
    return _correct(project, slide, "merge", outlines, [corrections.merge(outlines)])


def _correct(
    project: Project, slide: str, kind: CorrectionKind, old: Sequence[ArrayLike], new: list[Points]
) -> Correction:
    correction = Correction(new_id(), slide, kind, tuple(map(as_points, old)), tuple(new))
    with project.edit(f"{kind} nucleus") as edit:
        edit.put(correction)
    return correction


def corrected(project: Project, slide: str, outlines: Sequence[Outline]) -> corrections.Corrected:
    """How the readers' work changes an analysis's outlines of this slide."""
    return corrections.lay_over(
        outlines, project.all(Correction, slide), project.all(CorrectedRegion, slide)
    )


def mark_corrected(
    project: Project, slide: str, patch: Patch, mpp: float, shown: Sequence[ArrayLike]
) -> CorrectedRegion:
    """Vouch for the outlines that are shown in a patch, which follows `plan_patch(NUCLEI, …)`."""
    inside = (as_points(ring) for ring in shown if bounds(ring).intersection(patch.region))
    region = CorrectedRegion(new_id(), slide, patch.region, mpp, tuple(inside), patch.key)
    with project.edit("mark region as corrected") as edit:
        place(project, edit, slide)
        project.database.insert_picture(patch.key, slide, patch.png)
        edit.put(region)
    return region


def outlines_in(project: Project, region: CorrectedRegion) -> list[Outline]:
    """A corrected region's outlines, with whatever was corrected there since."""
    added = corrections.lay_over([], project.all(Correction, region.slide), [region]).added
    return [np.array(ring) for ring in added if bounds(ring).intersection(region.region)]
