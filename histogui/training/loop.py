"""The loop that trains any network: schedule, mixed precision, early stopping and resuming."""

import io
import math
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import torch
from torch import Tensor, nn

from histogui.domain.errors import HistoGUIError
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
    settle: Callable[[], None] = lambda: None
    """After each epoch, in evaluation mode, before the network is judged or kept."""
    stop_early: bool = False
    last_epoch: int | None = None
    """End here, on the schedule of the full length, as an earlier fit's early stopping did."""
    rate_factors: dict[str, float] = field(default_factory=dict)
    """For the parameters whose names start so."""


@dataclass
class _Checkpoint:
    batch_size: int
    scores: list[EpochScore] = field(default_factory=list)
    kept: dict[str, Tensor] = field(default_factory=dict)
    """The weights that the fit would end with, from epoch `kept_at`."""
    kept_at: int = 0
    network: dict[str, Tensor] = field(default_factory=dict)
    optimiser: dict[str, object] = field(default_factory=dict)

    def ends(self, course: Course, recipe: Recipe) -> bool:
        done, epochs = len(self.scores), course.last_epoch or recipe.epochs
        patience = max(_PATIENCE, epochs // 4)
        # While the rate is high, an early epoch can be the best by luck alone.
        return done >= epochs or done - max(self.kept_at, epochs // 2) >= patience


torch.serialization.add_safe_globals([_Checkpoint, EpochScore])


def fit(network: nn.Module, course: Course, run: Run) -> int:
    """Train in place, from the last checkpoint if there is one. Returns the epochs that count.

    The network ends in evaluation mode, with its weights rounded as they will be stored.
    """
    run.device.place(network)
    optimiser = _optimiser(network, course, run)
    path = run.checkpoints / f"{zlib.crc32(course.name.encode()):08x}.pt"
    state = _restored(path) or _Checkpoint(run.recipe.batch_size)
    if state.network:
        network.load_state_dict(state.network)
        optimiser.load_state_dict(state.optimiser)
    while not state.ends(course, run.recipe):
        try:
            loss = _epoch(network, optimiser, course, run, state)
        except torch.OutOfMemoryError:
            if state.batch_size < 4:
                raise
            state.batch_size //= 2
            continue
        network.eval()
        course.settle()
        score = (course.validate() if course.validate else EpochScore())._replace(loss=loss)
        improved = all(score.held_out_loss < earlier.held_out_loss for earlier in state.scores)
        state.scores.append(score)
        if improved or not course.stop_early:
            state.kept, state.kept_at = stored_state(network), len(state.scores)
        state.network, state.optimiser = network.state_dict(), optimiser.state_dict()
        if state.ends(course, run.recipe):
            state.network, state.optimiser = {}, {}
        _keep(state, path)
    network.load_state_dict(state.kept)
    network.eval()
    run.tracker.finish(course.name, state.scores)
    return state.kept_at


def _keep(state: _Checkpoint, path: Path) -> None:
    saved = io.BytesIO()  # torch would report a full disk as an internal error
    torch.save(state, saved)
    with written_whole(path) as draft:
        draft.write_bytes(saved.getbuffer())


def _restored(path: Path) -> _Checkpoint | None:
    """None for a damaged one too, whose epochs are then run again. torch checks no checksum."""
    damage = FileNotFoundError, zipfile.BadZipFile, EOFError, ValueError, NotImplementedError
    with suppress(*damage), zipfile.ZipFile(path) as archive:
        if archive.testzip() is None:
            state: _Checkpoint = torch.load(path, "cpu", weights_only=True)
            return state
    return None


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
    state: _Checkpoint,
) -> float:
    epoch, batch, scores = len(state.scores), state.batch_size, state.scores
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
    mean = float(torch.stack(losses).mean())
    if not math.isfinite(mean):
        raise HistoGUIError("The training diverged; start it again with a lower learning rate.")
    return mean
