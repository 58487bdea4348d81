"""Grad-CAM for one nucleus or tile, and the probabilities of the nuclei that readers draw."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import batched

import numpy as np
import torch

from histogui.analysis import loaded
from histogui.analysis.scan import Scan, model_mpp
from histogui.analysis.windows import read_tiles
from histogui.catalog.card import ModelCard
from histogui.domain.arrays import Floats, Outline, Pixels
from histogui.domain.corrections import arrays
from histogui.domain.drawing import Points
from histogui.domain.region import Region
from histogui.examples.crop import View, crop_centre, cut_nuclei, example_view, frame, network_view
from histogui.networks.gradcam import heatmaps
from histogui.results.explanation import Explanation
from histogui.results.reader import stored_outline
from histogui.results.request import Request
from histogui.results.store import open_store

_SHARPENING_MARGIN_UM = 2.0
_BATCH = 64


def explain(
    request: Request, item: Outline | Points | int, keys: Sequence[str] | None = None
) -> Explanation:
    """With a heatmap for each of `keys`, else for each label of the task.

    The item is an outline in level-0 pixels, or the id of one that analysis has stored. A model of
    tiles sees the one tile about its middle.
    Call it from one thread only: the slide stays open until another is asked about.
    """
    model_mpp(request.model)
    card = request.model.card
    classifier = loaded.classifier(request.model, request.device)
    outline = np.asarray(
        stored_outline(request, item) if isinstance(item, int) else item, np.float64
    )
    scan = loaded.kept_open(request)
    region = _square(scan, crop_centre(outline), network_view(card))
    picture = _picture(scan, card, outline, region)
    keys = card.task.keys if keys is None else keys
    with _on_one_core():
        maps = dict(zip(keys, heatmaps(classifier, picture, keys), strict=True)) if keys else {}
    return Explanation(region, picture, maps)


def classify(request: Request, drawn: Sequence[Points]) -> None:
    """Add to the results file what the model says of the nuclei in `Results.awaiting`."""
    if not drawn:
        return
    card, scan = request.model.card, loaded.kept_open(request)
    classifier, view = loaded.classifier(request.model, request.device), network_view(card)
    for batch in batched(drawn, _BATCH, strict=False):
        pictures = [
            _picture(scan, card, outline, _square(scan, crop_centre(outline), view))
            for outline in arrays(batch)
        ]
        said = classifier.predict(np.stack(pictures))
        with open_store(request.path) as store:
            store.add_opinions(batch, np.column_stack([said.strangeness, said.probabilities]))


@contextmanager
def _on_one_core() -> Iterator[None]:
    """One picture is too little to share: each step would wait for a core that the viewer has."""
    cores = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(cores)


def _picture(scan: Scan, card: ModelCard, outline: Outline, region: Region) -> Pixels:
    view = network_view(card)
    if card.task.unit == "tile":
        (tile,) = read_tiles(scan, card.task, crop_centre(outline)[None])
        return frame(tile, example_view(card.task).mpp, view)
    sharp = scan.read_sharp(scan.surroundings(region, _SHARPENING_MARGIN_UM), view.mpp)
    return np.asarray(cut_nuclei(sharp.pixels, sharp.mpp, [sharp.from_slide(outline)], view)[0])


def _square(scan: Scan, centre: Floats, view: View) -> Region:
    x, y = centre.tolist()
    width, height = view.side_um / scan.scale.mpp_x, view.side_um / scan.scale.mpp_y
    return Region(x - width / 2, y - height / 2, width, height)
