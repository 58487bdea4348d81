"""Training Mask R-CNN on fields with outlined nuclei."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import chain

import numpy as np
import torch
from torch import Tensor, nn

from histogui.catalog.card import ModelCard
from histogui.catalog.model import Model
from histogui.domain.arrays import Ints
from histogui.domain.errors import HistoGUIError
from histogui.domain.lab import Side
from histogui.domain.progress import Progress, Report
from histogui.examples.example import Example, Examples
from histogui.networks.maskrcnn import NucleiNetwork
from histogui.networks.segmenter import load_segmenter
from histogui.overlap import overlapped
from histogui.training import augment, splits
from histogui.training.loop import Course, Run, fit
from histogui.training.mosaic import PATCH_PX, Field, Mosaic, draw_mosaic, field_weights, read_field
from histogui.training.outline_scores import best_min_score, match_field, with_figures

_TEST_PARTS, _VALIDATION_PARTS = 5, 10
_MIN_EPOCH_PATCHES = 256
_AHEAD = 8


def train_segmenter(
    card: ModelCard, examples: Examples, parent: Model | None, run: Run, report: Report
) -> tuple[ModelCard, nn.Module]:
    """Completes `card`. The least score of an outline is chosen on the validation fields."""
    items, mpp = examples.items, card.task.mpp
    assert mpp is not None
    unseen = splits.unseen(items, [parent.card] if parent else [], as_parents=True)
    train, validation, test = (
        [n for n, example in enumerate(items) if example.split == part and (always or unseen[n])]
        for part, always in (("train", True), ("val", False), ("test", False))
    )
    fields = []
    for done, example in enumerate(items, start=1):
        fields.append(read_field(example))
        report(Progress("Reading the pictures", done, len(items)))
    if not any(fields[n].instances.any() for n in train):
        raise HistoGUIError("No outlined nucleus is left to train on; outline more fields.")

    torch.manual_seed(run.recipe.seed)
    network = load_segmenter(parent) if parent else NucleiNetwork()
    area_px = sum(fields[n].instances.size * (fields[n].mpp / mpp) ** 2 for n in train)
    patches = max(round(area_px / PATCH_PX**2), _MIN_EPOCH_PATCHES)
    losses = partial(_losses, network, [fields[n] for n in train], mpp, patches, run, bool(parent))
    fit(network, Course("Training", patches, losses), run)

    report(Progress("Measuring on unseen fields", 0, 1))
    matches = {n: match_field(network, run.device, mpp, fields[n]) for n in validation + test}
    min_score = parent.card.min_confidence if parent else 0.5
    if validation:
        sources = {items[n].source for n in validation}
        min_score = best_min_score(
            {each: [matches[n] for n in validation if items[n].source == each] for each in sources}
        )
    card = card.model_copy(update={"min_confidence": min_score})
    if test:
        same_slides = splits.cuts_groups(items, np.array(train), np.array(test))
        card = with_figures(card, examples, {n: matches[n] for n in test}, same_slides)
    return card, network


def with_splits(examples: Examples, seed: int) -> Examples:
    """Where the examples bring no split of their own, whole groups are set aside."""

    def set_aside(items: list[Example], split: Side, parts: int) -> list[Example]:
        unmarked = [example for example in items if example.split is None]
        free = unmarked or [example for example in items if example.split == "train"]
        if any(e.split == split for e in items) or len({e.group for e in free}) < parts:
            return items
        part_of = splits.deal(free, parts, seed)
        return [replace(e, split=split) if part_of.get(e.group) == 0 else e for e in items]

    items = list(examples.items)
    if not examples.local:  # a project names its own test cases
        items = set_aside(items, "test", _TEST_PARTS)
    items = set_aside(items, "val", _VALIDATION_PARTS)
    return replace(examples, items=tuple(replace(e, split=e.split or "train") for e in items))


def _losses(
    network: NucleiNetwork,
    fields: Sequence[Field],
    mpp: float,
    patches: int,
    run: Run,
    fine_tuning: bool,
    seed: int,
    batch_size: int,
) -> Iterator[Tensor]:
    if fine_tuning:  # a few corrected regions would drag the statistics away from all the rest
        for module in network.modules():
            if isinstance(module, nn.BatchNorm2d):
                module.eval()
    side, weights = max(int((batch_size / 2) ** 0.5), 1), field_weights(fields)

    def draw(step: int) -> list[Mosaic]:
        chance = np.random.default_rng([seed, step])
        return [draw_mosaic(fields, weights, mpp, side, chance) for _ in range(2)]

    for mosaics in _drawn_ahead(draw, max(patches // batch_size, 1)):
        pictures = run.device.pictures(np.stack([mosaic.pixels for mosaic in mosaics])) / 255
        if run.recipe.augmentation:
            pictures = _restained_by_patch(pictures, side, run.recipe.colour_jitter)
        on_device = partial(torch.tensor, device=run.device.name)
        boxes = [on_device(mosaic.boxes, dtype=torch.float32) for mosaic in mosaics]
        instances: Ints = np.stack([mosaic.instances for mosaic in mosaics])
        with run.device.mixed_precision():
            losses = network.losses(pictures, boxes, on_device(instances))
        yield losses.sum()


def _drawn_ahead(draw: Callable[[int], list[Mosaic]], steps: int) -> Iterator[list[Mosaic]]:
    with ThreadPoolExecutor(min(_AHEAD, torch.get_num_threads())) as pool:
        yield from chain.from_iterable(overlapped(pool, draw, range(steps), _AHEAD))


def _restained_by_patch(mosaics: Tensor, side: int, amount: float) -> Tensor:
    grid = mosaics.reshape(-1, 3, side, PATCH_PX, side, PATCH_PX).permute(0, 2, 4, 1, 3, 5)
    patches = augment.refocus(grid.flatten(0, 2), 0.8)
    patches = augment.restain(patches, amount, on_white=False)
    noise = torch.randn_like(patches) * torch.rand_like(patches[:, :1, :1, :1]) ** 3 * 0.03
    grid = (patches + noise).view(grid.shape).permute(0, 3, 1, 4, 2, 5)
    return grid.reshape(mosaics.shape).contiguous(memory_format=torch.channels_last)
