"""Label smoothing, after Wei et al. (2022). docs/methods.md gives the formulas.

Everything works on distributions: the last axis holds K classes. A multi-label task is one
two-class problem per label. Of two classes, the second is the positive one.
"""

from typing import Literal, cast

import numpy as np

from histogui.domain.arrays import Bools, Floats, Ints

Method = Literal[
    "none",
    "vanilla",
    "agreement-linear",
    "agreement-piecewise",
    "agreement-nonlinear",
    "confidence-vanilla",
    "confidence-linear",
    "confidence-piecewise",
    "confidence-nonlinear",
]


def strengths(method: Method) -> tuple[float, ...]:
    """The values of α, Ω or Φ among which validation data chooses. The first is the default."""
    if method.endswith("nonlinear"):
        return 7.5, 5.0
    return (0.4, 0.5) if method.endswith("piecewise") else (0.1, 0.2)


def max_strength(method: Method) -> float:
    if method.endswith("nonlinear"):
        return np.inf
    return 0.5 if method.endswith("piecewise") else 1.0


def linear(share: Floats, alpha: float) -> Floats:
    return (1 - alpha) * share + alpha / int(share.shape[-1])


def vanilla(share: Floats, alpha: float) -> Floats:
    return linear(_winners(share), alpha)


def nonlinear(share: Floats, phi: float) -> Floats:
    weights = np.exp(phi / 2 * (share - share.max(axis=-1, keepdims=True)))
    return _normalised(weights)


def piecewise(share: Floats, omega: float) -> Floats:
    above, below = 1 - omega + omega * (share - 0.5) / 0.5, omega * share / 0.5
    return _normalised(np.select([share > 0.5, share < 0.5], [above, below], 0.5))


def agreement_piecewise(votes: Ints, omega: float) -> Floats:
    """As the paper has it where that is defined: two classes, and an odd number of readers."""
    general = piecewise(_normalised(votes), omega)
    if votes.shape[-1] != 2:
        return general
    readers, n = votes.sum(axis=-1), votes[..., 1]
    majority = np.ceil(readers / 2)
    span = np.maximum(majority - 1, 1)
    above, below = 1 - omega + omega * (n - majority) / span, omega * n / span
    papers = two_classes(np.select([n > majority, n < majority], [above, below], 0.5))
    return np.where(((readers >= 3) & (readers % 2 == 1))[..., None], papers, general)


def targets(
    method: Method, strength: float, votes: Ints, confidence: Floats | None = None
) -> tuple[Floats, Bools]:
    """Each item's target distribution, and whether it has one.

    `confidence` is a first model's distribution, which the confidence methods need.
    """
    source, _, curve = method.rpartition("-")
    usable = votes.sum(axis=-1) > 0 if source == "agreement" else has_majority(votes)
    if method == "none":
        return _winners(votes), usable
    if method == "agreement-piecewise":
        return agreement_piecewise(votes, strength), usable
    share = confidence if source == "confidence" else _normalised(votes)
    assert share is not None
    curves = {"vanilla": vanilla, "linear": linear, "piecewise": piecewise, "nonlinear": nonlinear}
    return curves[curve](share, strength), usable


def default_targets(phi: float, votes: Ints, confidence: Floats | None) -> tuple[Floats, Bools]:
    """Agreement-nonlinear where several readers voted, confidence-nonlinear where one did.

    A first model that disagrees with the one reader may soften the target, but the reader's
    class keeps a confidence of `_READERS_SIDE`, so that no correction is undone.
    """
    readers = votes.sum(axis=-1, keepdims=True)
    share = _normalised(votes)
    if confidence is not None:
        own = (confidence * share).sum(axis=-1, keepdims=True)
        pull = np.maximum(_READERS_SIDE - own, 0) / np.maximum(1 - own, 1e-9)
        share = np.where(readers == 1, confidence + pull * (share - confidence), share)
    return nonlinear(share, phi), readers[..., 0] > 0


_READERS_SIDE = 0.7


def has_majority(votes: Ints) -> Bools:
    """False for a tie, and where nobody voted."""
    top = votes.max(axis=-1, keepdims=True)
    return cast(Bools, ((votes == top).sum(axis=-1) == 1) & (top[..., 0] > 0))


def two_classes(positive: Floats) -> Floats:
    return np.stack([1 - positive, positive], axis=-1)


def _winners(share: Floats | Ints) -> Floats:
    return _normalised((share == share.max(axis=-1, keepdims=True)).astype(np.float64))


def _normalised(weights: Floats | Ints) -> Floats:
    total = weights.sum(axis=-1, keepdims=True)
    even = np.full(weights.shape, 1 / weights.shape[-1])
    return np.divide(weights, total, out=even, where=total > 0)
