"""One fit of a classifier: given rows and a smoothing, a trained network."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor

from histogui.domain.arrays import Floats, Ints
from histogui.domain.errors import HistoGUIError
from histogui.networks.classifier import ClassifierNetwork
from histogui.networks.heads import PeakHead
from histogui.networks.spa import spa_logit
from histogui.stats import smoothing
from histogui.stats.calibration import probabilities
from histogui.training import losses
from histogui.training.feed import Batch, Feed
from histogui.training.figures import auc_and_ece
from histogui.training.labelled import MIN_CHECK_ITEMS, Labelled, majority
from histogui.training.loop import Course, Run, fit
from histogui.training.progress import EpochScore
from histogui.training.splits import MANY_GROUPS, Fold

_RARE = 0.2
_STANDARD_ITEMS = 200


@dataclass(frozen=True)
class Smoothing:
    method: smoothing.Method | None
    """None is the default, which goes by each item's number of readers."""
    strength: float = 0.0

    def __str__(self) -> str:
        if self.method == "none":
            return "hard labels"
        return f"{self.method or 'smoothing'} at {self.strength:g}"


HARD = Smoothing("none")


@dataclass(frozen=True)
class Fitted:
    network: ClassifierNetwork
    epochs: int


class Learner:
    def __init__(
        self, data: Labelled, feed: Feed, fresh: Callable[[], ClassifierNetwork], run: Run
    ) -> None:
        self.data, self.feed, self.run = data, feed, run
        self._fresh = fresh

    def needs_first_model(self, chosen: Smoothing) -> bool:
        if chosen.method is None:
            return bool((self.data.votes.sum(axis=-1) == 1).any())
        return chosen.method.startswith("confidence")

    def fit(
        self,
        name: str,
        fold: Fold,
        chosen: Smoothing,
        stop_early: bool = False,
        last_epoch: int | None = None,
    ) -> Fitted:
        """A fit of a name and smoothing that the run has made before is loaded, not repeated."""
        confidence = None
        if self.needs_first_model(chosen):
            confidence = self._confidence(name, fold, stop_early, last_epoch)
        targets, usable = self._targets(fold.train, chosen, confidence)
        torch.manual_seed(self.run.recipe.seed)
        network = self._fresh()
        recipe = self.run.recipe
        network.backbone.requires_grad_(bool(recipe.backbone_rate))
        if self.run.device.name == "cpu" and recipe.pretrained:
            _freeze_depthwise(network)
        _freeze_stages(network, recipe.frozen_stages)
        course = Course(
            name=f"{name}, {chosen}",
            examples=len(fold.train),
            losses=self._losses(network, fold.train, targets, usable),
            validate=(lambda: self.judge(network, fold.held_out)) if len(fold.held_out) else None,
            settle=lambda: self._standardise(network, fold.train),
            stop_early=stop_early,
            last_epoch=last_epoch,
            rate_factors={"backbone": recipe.backbone_rate or 0},
        )
        return Fitted(network, fit(network, course, self.run))

    def logits(self, network: ClassifierNetwork, rows: Ints) -> Floats:
        outputs, _ = self.feed.look(network, rows)
        spa = self.run.recipe.loss.startswith("spa")
        return (spa_logit(outputs) if spa else outputs).cpu().numpy().astype(np.float64)

    def judge(self, network: ClassifierNetwork, rows: Ints) -> EpochScore:
        predicted = probabilities(self.logits(network, rows), self.data.multi_label)
        truth = self.data.truth[rows]
        of_truth = np.where(truth == 1, predicted, 1 - predicted)
        counted = ~np.isnan(truth) if self.data.multi_label else truth == 1
        auc, ece = auc_and_ece(predicted, truth, self.data.multi_label)
        loss = float(-np.log(of_truth[counted] + 1e-9).mean())
        return EpochScore(held_out_loss=loss, auc=auc, ece=ece)

    def _confidence(self, name: str, fold: Fold, stop_early: bool, last: int | None) -> Floats:
        """Of a first model, fitted to hard labels, in each of its own training examples."""
        teacher = self
        if epochs := self.run.recipe.confidence_epochs:
            brief = replace(self.run, recipe=self.run.recipe.model_copy(update={"epochs": epochs}))
            teacher = Learner(self.data, self.feed, self._fresh, brief)
            name, last = f"{name}, briefly", None
        first = teacher.fit(name, fold, HARD, stop_early, last).network
        return probabilities(self.logits(first, fold.train), self.data.multi_label)

    def _standardise(self, network: ClassifierNetwork, rows: Ints) -> None:
        if isinstance(network.head, PeakHead) and len(rows) >= MIN_CHECK_ITEMS:
            sample = rows[:: max(len(rows) // _STANDARD_ITEMS, 1)]
            network.head.standardise_on(self.feed.look(network, sample)[1])

    def _targets(
        self, rows: Ints, chosen: Smoothing, confidence: Floats | None
    ) -> tuple[Tensor, Tensor]:
        votes, multi_label = self.data.votes[rows], self.data.multi_label
        if multi_label and confidence is not None:
            confidence = smoothing.two_classes(confidence)
        if chosen.method is None:
            targets, usable = smoothing.default_targets(chosen.strength, votes, confidence)
        else:
            targets, usable = smoothing.targets(chosen.method, chosen.strength, votes, confidence)
        if multi_label:
            return self._tensor(targets[..., 1]), self._tensor(usable * 1.0)
        return self._tensor(targets), self._tensor(usable[:, None] * 1.0)

    def _losses(
        self, network: ClassifierNetwork, rows: Ints, targets: Tensor, usable: Tensor
    ) -> Callable[[int, int], Iterator[Tensor]]:
        recipe, device = self.run.recipe, self.run.device
        truth = majority(self.data.votes[rows])
        present = truth == 1
        counts = np.maximum(present.sum(axis=0), 1)
        # An example with no label at all would never be drawn; it counts as the commonest does.
        weights = self._tensor(np.maximum((present / counts).sum(axis=1), 1 / counts.max()))
        rare_labels = counts < _RARE * (~np.isnan(truth)).sum(axis=0)
        rare = self._tensor((present & rare_labels).any(axis=1) * 1.0) > 0
        pmi = self._tensor(losses.related_pairs(truth))
        criterion = losses.criterion(recipe.loss, self.data.multi_label, pmi)
        few_groups = len(np.unique(self.data.groups)) < MANY_GROUPS
        if few_groups if recipe.balance_groups is None else recipe.balance_groups:
            groups = self.data.groups[rows]
            usable = usable * self._tensor(np.bincount(groups)[groups, None] ** -0.5)
        if recipe.balance_classes and not self.data.multi_label:
            sizes = np.where(present, counts, counts.max()).min(axis=1, keepdims=True)
            usable = usable * self._tensor((sizes / counts.max()) ** -recipe.balance_classes)
        indices = torch.tensor(rows, device=device.name)

        def epoch(seed: int, batch_size: int) -> Iterator[Tensor]:
            if recipe.weighted_sampling:
                order = torch.multinomial(weights, len(rows), replacement=True)
            else:
                order = torch.randperm(len(rows), device=device.name)
            for own in order.tensor_split(max(len(rows) // batch_size, 1)):
                batch = Batch(indices[own], targets[own], usable[own], rare[own])
                outputs, batch = self.feed.step(network, batch, recipe)
                yield criterion(outputs, batch.targets, batch.weights)

        return epoch

    def _tensor(self, values: Floats) -> Tensor:
        return torch.tensor(values, dtype=torch.float32, device=self.run.device.name)


def _freeze_stages(network: ClassifierNetwork, count: int) -> None:
    """With the stem, which is all that comes before them."""
    if count >= len(network.stage_names):
        raise HistoGUIError(
            f"The backbone has {len(network.stage_names)} stages; freeze fewer than that."
        )
    for name, parameter in network.backbone.named_parameters() if count else ():
        if name.startswith(f"{network.stage_names[count]}."):
            break
        parameter.requires_grad_(False)


def _freeze_depthwise(network: ClassifierNetwork) -> None:
    """On a CPU, the gradients of these few weights would take a third of the whole time."""
    for module in network.modules():
        if isinstance(module, torch.nn.Conv2d) and module.groups > 1:
            module.requires_grad_(False)
