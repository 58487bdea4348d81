"""The nuclei of one area: outlined, measured and classified from one reading of its pixels."""

from dataclasses import dataclass, replace

import numpy as np

from histogui.analysis.blank import GLANCE_MPP, blank_status, glance
from histogui.analysis.gaps import gaps_in, status_with
from histogui.analysis.scan import Scan
from histogui.domain.flaw import Flaw
from histogui.domain.geometry import measure
from histogui.examples.crop import cut_nuclei, network_view
from histogui.networks.classifier import Classifier, Prediction
from histogui.networks.maskrcnn import STRIDE
from histogui.networks.segmenter import Segmenter
from histogui.results.area import SEAM_UM, Area, Examined, tabulate
from histogui.results.gaps import cells_at
from histogui.results.grid import Grid

# In the segmenter's pixels. The margin holds the far half of a large nucleus on a seam.
# A 40× field waits for up to four areas; smaller ones would be mostly margin.
AREA_PX, _MARGIN_PX = 480, 32


@dataclass(frozen=True)
class NucleusExaminer:
    scan: Scan
    segmenter: Segmenter
    classifier: Classifier | None

    @property
    def grid(self) -> Grid:
        # In whole strides, neighbouring areas see a nucleus at the same phase and agree on it.
        mpp = self.segmenter.mpp
        return Grid.over(self.scan.slide.info.bounds, self.scan.scale, AREA_PX * mpp, STRIDE * mpp)

    def examine(self, number: int) -> Examined:
        core = self.grid.region(number)
        region = self.scan.surroundings(core, _MARGIN_PX * self.segmenter.mpp)
        if status := glance(self.scan, region):
            return Area.empty(number, status), []
        view = network_view(self.classifier.card) if self.classifier else None
        sharp = self.scan.read_sharp(region, view.mpp if view else self.segmenter.mpp, salvage=True)
        coarse = sharp.at(self.segmenter.mpp)
        # By a whole factor, for which averaging is several times faster.
        glanced = coarse.at(coarse.mpp * (GLANCE_MPP // coarse.mpp or 1))
        if coarse.whole and (status := blank_status(glanced.pixels)):
            return Area.empty(number, status), []
        gaps = gaps_in(self.scan, coarse, core)
        area = replace(Area.empty(number, status_with(gaps)), gaps=gaps if gaps.any() else None)
        if gaps.all():
            return area, []

        rings = self.segmenter.outline(coarse.pixels)
        centres = coarse.to_slide(measure(rings, coarse.mpp).centres)
        (x, y), own = centres.T, core.grown(SEAM_UM / self.scan.scale.mpp)
        owned = (own.x <= x) & (x < own.right) & (own.y <= y) & (y < own.bottom)
        rings = rings[owned & (cells_at(gaps, core, centres) == Flaw.NONE)]
        if not len(rings):
            return area, []
        shapes = measure(rings, coarse.mpp)
        shapes = replace(shapes, centres=coarse.to_slide(shapes.centres))

        prediction = Prediction(np.empty((len(rings), 0)), strangeness=np.zeros(len(rings)))
        if self.classifier and view:
            crops = cut_nuclei(sharp.pixels, sharp.mpp, rings * (coarse.mpp / sharp.mpp), view)
            prediction = self.classifier.predict(crops)
        table = tabulate(shapes, prediction.strangeness, prediction.probabilities)
        return replace(area, table=table), list(coarse.to_slide(rings))
