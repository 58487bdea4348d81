"""Which examples train a model and which measure it. A drawn split never cuts a group."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from histogui.catalog.card import ModelCard, group_hash
from histogui.domain.arrays import Bools, Ints
from histogui.examples.example import Example

MANY_GROUPS = 100
_FEW_FOLDS = 3
_HOLD_OUT_PARTS = 6


@dataclass(frozen=True)
class Fold:
    train: Ints
    held_out: Ints


@dataclass(frozen=True)
class Plan:
    """Indices into the examples. With one fold, that fold's model is the final one."""

    folds: tuple[Fold, ...]
    pool: Ints
    """All but the test examples."""
    test: Ints


def unseen(
    items: Sequence[Example], cards: Collection[ModelCard], as_parents: bool = False
) -> Bools:
    """Which examples may measure these models, or with `as_parents` their descendants."""
    allowed = np.ones(len(items), bool)
    hashes = [group_hash(example.group) for example in items]
    test = np.array([example.split == "test" for example in items], bool)
    for card in cards:
        seen = set(card.seen_groups)
        if card.calibration and not as_parents:
            seen.update(card.calibration.seen_groups)
        own_test = test & (card.unseen_split == test_rows_hash(items))
        allowed &= np.array([each not in seen for each in hashes], bool) | own_test
    return allowed


def test_rows_hash(items: Sequence[Example]) -> str:
    names = sorted(example.name for example in items if example.split == "test")
    return hashlib.sha256("\n".join(names).encode()).hexdigest()[:16]


def cuts_groups(items: Sequence[Example], one: Ints, other: Ints) -> bool:
    return not {items[n].group for n in one}.isdisjoint(items[n].group for n in other)


def plan(items: Sequence[Example], measurable: Bools, folds: int | None, seed: int) -> Plan:
    """Keep the examples' own split where they have one, and draw the rest.

    Only groups with a `measurable` example are held out; the others train in every fold.
    """
    split = np.array([example.split or "train" for example in items])
    pool, test = np.flatnonzero(split != "test"), np.flatnonzero(split == "test")
    if (measurable & (split == "val")).any() and folds in (None, 1):
        given = Fold(np.flatnonzero(split == "train"), np.flatnonzero(split == "val"))
        return Plan((given,), pool, test)
    pooled = [items[n] for n in pool.tolist()]
    measuring = list(compress(pooled, measurable[pool]))
    groups = {example.group for example in measuring}
    if not groups or len({example.group for example in pooled}) < 2:
        return Plan((Fold(pool, pool[:0]),), pool, test)
    folds = folds or (1 if len(groups) >= MANY_GROUPS else _FEW_FOLDS)
    parts = min(folds if folds > 1 else _HOLD_OUT_PARTS, len(groups))
    part_of = deal(measuring, parts, seed)
    part = np.array([part_of.get(example.group, -1) for example in pooled])
    drawn = (Fold(pool[part != k], pool[part == k]) for k in range(min(folds, parts)))
    return Plan(tuple(drawn), pool, test)


def deal(items: Sequence[Example], parts: int, seed: int) -> dict[str, int]:
    """Deal groups to parts so that each gets a like share of every data set and every label.

    Labels cluster by group. Parts that differ in a label's frequency would each be judged by a
    model trained on the opposite skew, and a pooled AUC would fall below a half by that alone.
    """
    traits: dict[str, Counter[str]] = defaultdict(Counter)
    for example in items:
        answers = example.readings[0].answers if example.readings else {}
        traits[example.group].update([f"in {example.source}", *map(str, answers.items())])
    groups = sorted(traits)
    names = sorted(set().union(*traits.values()))
    shares = np.array([[traits[group][name] for name in names] for group in groups], np.float64)
    shares /= shares.sum(axis=0)
    # Roughly the weightiest first, so that the light ones can even things out.
    weights = shares.sum(axis=1) * np.random.default_rng(seed).uniform(0.5, 1.5, len(groups))
    loads, part_of = np.zeros((parts, len(names))), {}
    for turn, n in enumerate(np.argsort(-weights)):
        # The first deal goes round from a seeded part, so that none always gets the largest.
        part = (turn + seed + 1) % parts if turn < parts else int((loads @ shares[n]).argmin())
        loads[part] += shares[n]
        part_of[groups[n]] = part
    return part_of
