"""What is drawn on one slide, indexed for painting and for the mouse."""

from collections.abc import Iterable

import shapely

from histogui.domain.drawing import Annotation, CorrectedRegion, as_points
from histogui.domain.geometry import corners, rectangle
from histogui.domain.region import Region
from histogui.domain.reshaping import border
from histogui.project.store import Project


class Marks:
    """A fully corrected region is among them as a rectangle that cannot be changed."""

    def __init__(
        self, annotations: Iterable[Annotation] = (), regions: Iterable[CorrectedRegion] = ()
    ) -> None:
        self.regions = {region.id: region for region in regions}
        self._all = [*map(_rectangle, self.regions.values()), *annotations]
        self.by_id = {mark.id: mark for mark in self._all}
        self._borders = shapely.STRtree([border(mark) for mark in self._all])

    @staticmethod
    def read(project: Project, slide: str) -> Marks:
        return Marks(project.all(Annotation, slide), project.all(CorrectedRegion, slide))

    def within(self, region: Region) -> list[Annotation]:
        """Those whose boxes reach into it, the topmost last."""
        return [self._all[index] for index in sorted(self._borders.query(rectangle(region)))]

    def at(self, x: float, y: float, reach: float) -> Annotation | None:
        """The topmost whose line passes within `reach`."""
        hits = self._borders.query(shapely.Point(x, y), "dwithin", reach)
        return self._all[hits.max()] if len(hits) else None


def _rectangle(corrected: CorrectedRegion) -> Annotation:
    points = as_points(corners(corrected.region)[::2])
    note = "Its outlines are training material for finding nuclei."
    return Annotation(
        corrected.id, corrected.slide, "rectangle", points, (), "Fully corrected", note
    )
