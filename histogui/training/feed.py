"""How a run's pictures reach its networks: cached on the device, and augmented in batches."""

from collections.abc import Iterator
from typing import NamedTuple

import torch
from torch import Tensor

from histogui.domain.arrays import Ints, Pixels
from histogui.domain.progress import Progress, Report
from histogui.domain.task import Task
from histogui.networks import classifier
from histogui.networks.classifier import ClassifierNetwork
from histogui.networks.device import Device
from histogui.training import augment
from histogui.training.origin import shows_one_cell
from histogui.training.recipe import Recipe

_VIEWS = 8
_VIEW_BATCH = 32
_CHUNK = 512


class Batch(NamedTuple):
    rows: Tensor
    targets: Tensor
    weights: Tensor
    rare: Tensor
    """Whether each has a rare label, which makes it a candidate for CutMix."""


class Feed:
    """Every step passes its pictures through the whole network."""

    def __init__(self, pictures: Pixels, task: Task, device: Device) -> None:
        self._pictures, self._task, self._device = pictures, task, device
        self._on_white = task.unit == "nucleus"
        self._cached = device.pictures(pictures)

    def chunks(self, rows: Ints) -> Iterator[Pixels]:
        return (self._pictures[rows[n : n + _CHUNK]] for n in range(0, len(rows), _CHUNK))

    def look(self, network: ClassifierNetwork, rows: Ints) -> tuple[Tensor, Tensor]:
        """Outputs and features of the pictures as they are."""
        return classifier.run(network, self._device, self._pictures[rows])

    def step(
        self, network: ClassifierNetwork, batch: Batch, recipe: Recipe
    ) -> tuple[Tensor, Batch]:
        """Outputs for training, and the batch as CutMix leaves it."""
        pictures = self._augmented(batch.rows, recipe)
        if recipe.cutmix:
            pictures, targets, weights = augment.cutmix(pictures, *batch[1:], self._on_white)
            batch = batch._replace(targets=targets, weights=weights)
        with self._device.mixed_precision():
            return network(pictures.contiguous(memory_format=torch.channels_last)), batch

    def _augmented(self, rows: Tensor, recipe: Recipe) -> Tensor:
        pictures = self._cached[rows] / 255
        if not recipe.augmentation:
            return pictures
        if self._on_white:  # its size is a feature, and resampling would smooth its chromatin
            return augment.restain(augment.turn(pictures), recipe.colour_jitter, on_white=True)
        if shows_one_cell(self._task):  # its size and fine detail count, and it has no edge
            pictures = augment.move(pictures, recipe.crop, stretch=0.4)
            return augment.restain(pictures, recipe.colour_jitter / 2, on_white=False)
        pictures = augment.refocus(augment.move(pictures, recipe.crop), 0.5)
        return augment.show_glass(augment.restain(pictures, recipe.colour_jitter, on_white=False))


class FrozenFeed(Feed):
    """A frozen backbone sees each picture once, and in a few augmented views, for all the fits."""

    def __init__(
        self,
        pictures: Pixels,
        task: Task,
        device: Device,
        network: ClassifierNetwork,
        recipe: Recipe,
        report: Report,
    ) -> None:
        super().__init__(pictures, task, device)
        device.place(network.eval())
        self._plain = classifier.run(network, device, pictures)[1].clone()
        torch.manual_seed(recipe.seed)
        views = []
        batches = torch.arange(len(pictures), device=device.name).split(_VIEW_BATCH)
        for rows in batches if recipe.augmentation else ():
            with torch.no_grad(), device.mixed_precision():
                seen = [network.look(self._augmented(rows, recipe))[1] for _ in range(_VIEWS)]
            views.append(torch.stack(seen, dim=1))
            report(Progress("Looking at the pictures", len(views), len(batches)))
        self._views = torch.cat(views) if views else self._plain[:, None]

    @torch.no_grad()
    def look(self, network: ClassifierNetwork, rows: Ints) -> tuple[Tensor, Tensor]:
        features = self._plain[torch.tensor(rows, device=self._device.name)]
        return network.head.decide(features), features

    def step(
        self, network: ClassifierNetwork, batch: Batch, recipe: Recipe
    ) -> tuple[Tensor, Batch]:
        if recipe.cutmix:  # mixed pictures are new every time
            network.backbone.eval()
            return super().step(network, batch, recipe)
        features = self._plain[batch.rows]
        if recipe.augmentation:
            features = self._views[batch.rows, torch.randint_like(batch.rows, _VIEWS)]
        return network.head.decide(features), batch
