"""Every plot of a model's figures. Each function draws on a matplotlib figure that it is given."""

import io
import math
import pkgutil
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure

from histogui.catalog.card import Figures, ModelCard
from histogui.domain.task import Label
from histogui.files import written_whole
from histogui.stats import smoothing

_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")  # Okabe and Ito's
_CURVES = {"loss": "Training loss", "auc": "AUC, held out", "ece": "ECE, held out"}
_INKED = ("text.color", "axes.labelcolor", "axes.edgecolor", "xtick.color", "ytick.color")
_SCREEN = {"font.size": 8, "axes.linewidth": 0.5, "axes.spines.top": 0, "axes.spines.right": 0}
_SCREEN_DPI = 96
_READERS = 7


def render(
    plot: str, arguments: Mapping[str, object], size: tuple[int, int], ratio: float, ink: str
) -> bytes:
    """A PNG with a clear background, for a screen. `plot` is written "package.module:name"."""
    png = io.BytesIO()
    with style.context(_SCREEN | dict.fromkeys(_INKED, ink)):
        figure = Figure((size[0] / _SCREEN_DPI, size[1] / _SCREEN_DPI), layout="constrained")
        pkgutil.resolve_name(plot)(figure, **arguments)
        figure.savefig(png, format="png", dpi=_SCREEN_DPI * ratio, transparent=True)
    return png.getvalue()


def write_plots(card: ModelCard, figures: Figures, folder: Path) -> None:
    reliability, confusion, curves = (Figure((10, h), layout="constrained") for h in (9, 9, 3.5))
    plot_reliability(reliability, card.outputs, {card.version: figures})
    plot_confusion(confusion, card.outputs, figures)
    plot_curves(curves, card.curves)
    for name, plot in {
        "reliability": reliability,
        "confusion": confusion,
        "curves": curves,
    }.items():
        if plot.axes:
            with written_whole(folder / f"{name}.png") as draft:
                plot.savefig(draft, dpi=150)


def plot_reliability(
    figure: Figure | SubFigure, labels: Sequence[Label], models: Mapping[str, Figures]
) -> None:
    """A diagram per label, with a line per model. A marker's area is its bin's share."""
    shown = [each for each in labels if any(each.key in f.reliability for f in models.values())]
    for label, axes in zip(shown, _grid(figure, len(shown)), strict=True):
        axes.plot([0, 1], [0, 1], color="grey", linewidth=0.8, linestyle="--")
        for colour, (name, figures) in zip(_COLOURS, models.items(), strict=False):
            if label.key in figures.reliability:
                said, seen, counts = np.array(figures.reliability[label.key]).T
                axes.plot(said, seen, color=colour, linewidth=1, label=_text(name))
                axes.scatter(said, seen, 4 + 150 * counts / counts.sum(), color=colour)
        axes.set(xlim=(-0.03, 1.03), ylim=(-0.03, 1.03), xlabel="Predicted", ylabel="Observed")
        axes.set_title(_text(label.title), fontsize="medium")
    if shown and len(models) > 1:
        figure.axes[0].legend(fontsize="small", frameon=False)


def plot_confusion(figure: Figure | SubFigure, labels: Sequence[Label], figures: Figures) -> None:
    if "all" in figures.confusion:
        _matrix(figure.add_subplot(), figures.confusion["all"], [each.key for each in labels])
        for name in figure.axes[0].get_xticklabels():
            name.set(rotation=35, horizontalalignment="right", rotation_mode="anchor")
        return
    shown = [label for label in labels if label.key in figures.confusion]
    for label, axes in zip(shown, _grid(figure, len(shown)), strict=True):
        _matrix(axes, figures.confusion[label.key], ["absent", "present"])
        axes.set_title(_text(label.title), fontsize="medium")


def plot_curves(
    figure: Figure | SubFigure, curves: Mapping[str, Sequence[Mapping[str, float]]]
) -> None:
    """A line per fit, the latest strongest. What no epoch has measured gets no diagram."""
    measured = {key for epochs in curves.values() for epoch in epochs for key in epoch}
    shown = {key: title for key, title in _CURVES.items() if key in measured}
    for (key, title), axes in zip(shown.items(), _grid(figure, len(shown)), strict=True):
        for age, (name, epochs) in enumerate(reversed(list(curves.items()))):
            axes.plot(
                range(1, len(epochs) + 1),
                [epoch.get(key, math.nan) for epoch in epochs],
                color=_COLOURS[(len(curves) - age - 1) % len(_COLOURS)],
                alpha=0.5 if age else 1,
                marker=".",
                label=_text(name) if age < len(_COLOURS) else None,
            )
        axes.set_title(title, fontsize="medium")
        axes.set_xlabel("Epoch")
        axes.locator_params(axis="x", integer=True, min_n_ticks=1)
    if shown:
        figure.axes[-1].legend(fontsize="small", frameon=False, loc=(1.03, 0))


def plot_label(
    figure: Figure, labels: Sequence[Label], key: str, models: Mapping[str, Figures]
) -> None:
    """One label's reliability diagram, and beside it each model's confusion matrix."""
    diagram, *matrices = figure.subfigures(1, 1 + len(models), squeeze=False)[0]
    own = [label for label in labels if label.key == key]
    plot_reliability(diagram, own, models)
    for part, (name, figures) in zip(matrices, models.items(), strict=True):
        plot_confusion(part, labels if "all" in figures.confusion else own, figures)
        for axes in part.axes:
            axes.set_title(_text(name) if len(models) > 1 else "Calls", fontsize="medium")


def plot_smoothing(figure: Figure, method: smoothing.Method | None, strength: float | None) -> None:
    """The target that a label gets, at the given strength or at each that would be tried."""
    by_confidence = method is not None and method.startswith("confidence")
    named = method or "agreement-nonlinear"
    share = np.linspace(0, 1, 201 if by_confidence else _READERS + 1)
    present = np.round(share * _READERS).astype(np.int64)
    votes = np.stack([_READERS - present, present], axis=-1)
    axes = figure.add_subplot()
    axes.step([0, 0.5, 1], [0, 1, 1], "--", where="post", color="grey", label="hard labels")
    values = () if named == "none" else (strength,) if strength else smoothing.strengths(named)
    for colour, value in zip(_COLOURS, values, strict=False):
        targets, _ = smoothing.targets(named, value, votes, smoothing.two_classes(share))
        marker = "" if by_confidence else "o"
        axes.plot(share, targets[:, 1], color=colour, marker=marker, label=f"strength {value:g}")
    axes.set_xlabel("A first model's confidence" if by_confidence else "Share of seven readers")
    axes.set(ylabel="Target", ylim=(-0.03, 1.03))
    axes.set_title(method or "Automatic: nonlinear, or hard labels", fontsize="medium")
    axes.legend(fontsize="small", frameon=False)


def _matrix(axes: Axes, counts: list[list[int]], names: Sequence[str]) -> None:
    shares = np.array(counts) / np.sum(counts, axis=1, keepdims=True).clip(1)
    axes.imshow(shares, aspect="auto", cmap="Blues", vmin=0, vmax=1)
    for (row, column), share in np.ndenumerate(shares):
        colour = "white" if share > 0.6 else "black"
        axes.text(column, row, str(counts[row][column]), ha="center", va="center", color=colour)
    axes.set_xticks(range(len(names)), map(_text, names))
    axes.set_yticks(range(len(names)), map(_text, names))
    axes.set(xlabel="Model", ylabel="Readers")


def _grid(figure: Figure | SubFigure, count: int) -> list[Axes]:
    return [figure.add_subplot(math.ceil(count / 3), min(count, 3), n + 1) for n in range(count)]


def _text(name: str) -> str:
    """matplotlib would read what stands between dollar signs as mathematics."""
    return name.replace("$", r"\$")
