"""The loop that trains any network: schedule, mixed precision, early stopping and resuming."""

import math
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import torch
from torch import Tensor, nn

from histogui.files import written_whole
from histogui.networks.device import Device
from histogui.networks.weights import stored_state
from histogui.training.progress import EpochScore, Tracker
from histogui.training.recipe import Recipe

_PATIENCE = 3
_WARM_UP = 0.05


@dataclass(frozen=True)
class Run:
    """What all the fits of one training share."""

    recipe: Recipe
    device: Device
    checkpoints: Path
    tracker: Tracker


@dataclass(frozen=True)
class Course:
    """One fit. `losses` yields a loss per step of an epoch, given a seed and a batch size."""

    name: str
    examples: int
    losses: Callable[[int, int], Iterator[Tensor]]
    validate: Callable[[], EpochScore] | None = None
    stop_early: bool = False
    last_epoch: int | None = None
    """End here, on the schedule of the full length, as an earlier fit's early stopping did."""
    rate_factors: dict[str, float] = field(default_factory=dict)
    """For the parameters whose names start so."""


def fit(network: nn.Module, course: Course, run: Run) -> int:
    """Train in place, from the last checkpoint if there is one. Returns the epochs that count.

    The network ends in evaluation mode, with its weights rounded as they will be stored.
    """
    network.to(run.device.name, memory_format=torch.channels_last)  # type: ignore[call-overload]
    optimiser = _optimiser(network, course, run)
    epochs = course.last_epoch or run.recipe.epochs
    path = run.checkpoints / f"{zlib.crc32(course.name.encode()):08x}.pt"
    state = {"scores": [], "done": 0, "batch": run.recipe.batch_size, "kept": None, "kept_at": 0}
    if path.exists():
        state = torch.load(path, "cpu", weights_only=True)
        if "network" in state:
            network.load_state_dict(state["network"])
            optimiser.load_state_dict(state["optimiser"])
    done, batch, kept, kept_at = state["done"], state["batch"], state["kept"], state["kept_at"]
    scores = [EpochScore(*score) for score in state["scores"]]

    def finished() -> bool:
        return bool(done >= epochs or (course.stop_early and done - kept_at >= _patience(epochs)))

    while not finished():
        try:
            loss = _epoch(network, optimiser, course, run, done, batch, scores)
        except torch.OutOfMemoryError:
            if batch <= 2:
                raise
            batch //= 2
            continue
        done += 1
        network.eval()
        scores.append((course.validate() if course.validate else EpochScore())._replace(loss=loss))
        best = min(range(done), key=lambda epoch: scores[epoch].held_out_loss)
        if not course.stop_early or best == done - 1:
            kept, kept_at = stored_state(network), done
        state = {"scores": [list(s) for s in scores], "done": done, "batch": batch}
        state |= {"kept": kept, "kept_at": kept_at}
        if not finished():
            state |= {"network": network.state_dict(), "optimiser": optimiser.state_dict()}
        with written_whole(path) as draft:
            torch.save(state, draft)
    network.load_state_dict(kept)
    network.eval()
    run.tracker.finish(course.name, scores)
    return int(kept_at)


def _patience(epochs: int) -> int:
    return max(_PATIENCE, epochs // 3)


def _optimiser(network: nn.Module, course: Course, run: Run) -> torch.optim.AdamW:
    groups: dict[tuple[float, float], list[Tensor]] = {}
    for name, parameter in network.named_parameters():
        factor = course.rate_factors.get(name.partition(".")[0], 1.0)
        decay = run.recipe.weight_decay if parameter.ndim > 1 else 0.0
        groups.setdefault((factor, decay), []).append(parameter)
    return torch.optim.AdamW(
        [{"params": own, "factor": f, "weight_decay": d} for (f, d), own in groups.items()],
        fused=True,
    )


def _rate(recipe: Recipe, epochs_done: float) -> float:
    if recipe.decay_per_epoch is not None:
        return recipe.learning_rate * recipe.decay_per_epoch ** int(epochs_done)
    share = epochs_done / recipe.epochs
    return recipe.learning_rate * min(share / _WARM_UP, 1) * (1 + math.cos(math.pi * share)) / 2


def _epoch(
    network: nn.Module,
    optimiser: torch.optim.AdamW,
    course: Course,
    run: Run,
    epoch: int,
    batch: int,
    scores: list[EpochScore],
) -> float:
    # Each epoch has its own seed, so a resumed run draws what an unbroken one would.
    seed = zlib.crc32(f"{run.recipe.seed}/{epoch}".encode())
    torch.manual_seed(seed)
    network.train()
    scaler = torch.amp.GradScaler(enabled=run.device.needs_loss_scaling, init_scale=1024)
    steps, losses = max(course.examples // batch, 1), []
    for step, loss in enumerate(course.losses(seed, batch)):
        for group in optimiser.param_groups:
            group["lr"] = group["factor"] * _rate(run.recipe, epoch + (step + 0.5) / steps)
        optimiser.zero_grad()
        scaler.scale(loss).backward()
        scaler.unscale_(optimiser)
        nn.utils.clip_grad_norm_(network.parameters(), 5.0)
        scaler.step(optimiser)
        scaler.update()
        losses.append(loss.detach())
        share = (epoch + (step + 1) / steps) / (course.last_epoch or run.recipe.epochs)
        run.tracker.advance(course.name, share, scores)
    return float(torch.stack(losses).mean())
