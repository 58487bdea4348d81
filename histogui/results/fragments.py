"""Each piece of tissue, told by its strongest regions: an average would hide a small focus."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from histogui.catalog.card import ModelCard
from histogui.domain.arrays import Ints
from histogui.domain.region import Region
from histogui.results import wording
from histogui.results.area import Status
from histogui.results.ranking import scores, values, weights
from histogui.results.results import Results, tile_stride
from histogui.results.screening import NOT_APPLICABLE, exclusions

INDETERMINATE = "indeterminate"
NONE_CALLED = "none"
MAX_REGIONS = 5
_SUSPECTED = 0.5


@dataclass(frozen=True)
class StrongRegion:
    """A tile, with its calibrated probability for the label that it was given."""

    id: int
    x: float
    y: float
    label: str
    probability: float
    called: bool = True
    """Else the label is only its likeliest, and the tile is indeterminate."""


@dataclass(frozen=True)
class Fragment:
    """It has no probability of its own: only those of tiles are calibrated."""

    number: int
    bounds: Region
    leading: str
    """The key of its strongest region's label; else "indeterminate", "unfamiliar", "not-applicable"
    or, where labels are features that may all be absent, "none"."""
    strongest: tuple[StrongRegion, ...]
    """The weightiest label first; no two of those called overlap. One may be only suspected."""
    tiles: int
    indeterminate: int
    unfamiliar: int
    calls: dict[str, int]
    """How many tiles have each label that is called at all."""
    not_applicable: dict[str, int]
    """Likewise, by the key of the reason."""

    def leading_title(self, card: ModelCard) -> str:
        titles = {NOT_APPLICABLE: "Not applicable", NONE_CALLED: "No feature called"}
        titles |= {label.key: label.title for label in card.task.labels}
        return titles.get(self.leading, self.leading.capitalize())

    def counts_in_words(self, card: ModelCard) -> str:
        labels = sorted(card.task.labels, key=lambda each: -each.weight)
        counts = [(x.title, self.calls.get(x.key)) for x in labels]
        counts += [("indeterminate", self.indeterminate), ("unfamiliar", self.unfamiliar)]
        counts.append(("not applicable", sum(self.not_applicable.values())))
        told = ", ".join(f"{count:,} {title}" for title, count in counts if count)
        return wording.counted(self.tiles, "tile") + (f": {told}" if told else "")


def fragments(results: Results) -> tuple[Fragment, ...]:
    """For a task of tiles."""
    rows = results.counted[np.argsort(results.groups[results.counted], kind="stable")]
    breaks = np.flatnonzero(np.diff(results.groups[rows])) + 1
    return tuple(_fragment(results, part) for part in np.split(rows, breaks) if len(part))


def gravest_first(found: Iterable[Fragment], card: ModelCard) -> tuple[Fragment, ...]:
    """Notable classes by weight, then what is in doubt, then the rest; the surest first."""
    weight = dict(zip(card.task.keys, weights(card).tolist(), strict=True))
    grave = [reason.key for reason in exclusions(card.task) if reason.grave]

    def gravity(fragment: Fragment) -> tuple[bool, float, bool, float]:
        in_doubt = fragment.leading in (INDETERMINATE, Status.UNFAMILIAR)
        in_doubt |= not all(each.called for each in fragment.strongest)
        alarming = any(key in fragment.not_applicable for key in grave)
        surest = next((each.probability for each in fragment.strongest if each.called), 0)
        return alarming, weight.get(fragment.leading, 0), in_doubt, surest

    return tuple(sorted(found, key=gravity, reverse=True))


def strongest_row(results: Results, key: str | None = None) -> int:
    """Of at least one tile: the likeliest to be `key`, else the one that would lead a list."""
    rows = np.arange(len(results.ids))
    leaders = _strongest(results, rows, stride=1)
    if leaders and key is None:
        return int(np.searchsorted(results.ids, leaders[0].id))
    given = values(results, key) if key else scores(results)
    return int(np.where(results.declined, -1, given).argmax())


def tally_not_applicable(results: Results, rows: Ints) -> dict[str, int]:
    """By the key of each reason that occurs."""
    reasons = enumerate(exclusions(results.card.task))
    counts = {each.key: int(np.count_nonzero(results.screened[rows] == n)) for n, each in reasons}
    return {key: count for key, count in counts.items() if count}


def _fragment(results: Results, rows: Ints) -> Fragment:
    task, calls = results.card.task, results.calls[rows]
    stride = tile_stride(task, results.request.mpp)
    centres = results.shapes.centres[rows]
    (left, top), (width, height) = centres.min(axis=0).tolist(), np.ptp(centres, axis=0).tolist()
    strongest, not_applicable = (
        _strongest(results, rows, stride),
        tally_not_applicable(results, rows),
    )
    no_call = NONE_CALLED if task.multi_label else INDETERMINATE
    uncalled = {
        no_call: int(np.count_nonzero(~calls.any(axis=1) & ~results.declined[rows])),
        Status.UNFAMILIAR.value: int(np.count_nonzero(results.unfamiliar[rows])),
        NOT_APPLICABLE: sum(not_applicable.values()),
    }
    # A few tiles of nothing notable speak neither for a carcinoma nor for tissue mostly in doubt.
    if calls[:, weights(results.card) > 0].any():
        leading = strongest[0].label
    elif any(each.grave and each.key in not_applicable for each in exclusions(task)):
        leading = NOT_APPLICABLE
    elif sum(uncalled.values()) < len(rows) / 2:
        leading = strongest[0].label
    else:
        leading = max(uncalled, key=uncalled.__getitem__)
    return Fragment(
        number=int(results.groups[rows[0]]),
        bounds=Region(left, top, width, height).grown(stride),
        leading=leading,
        strongest=_with_suspect(results, rows, strongest),
        tiles=len(rows),
        indeterminate=uncalled.get(INDETERMINATE, 0),
        unfamiliar=uncalled[Status.UNFAMILIAR],
        calls={key: n for key, n in zip(task.keys, calls.sum(axis=0).tolist(), strict=True) if n},
        not_applicable=not_applicable,
    )


def _with_suspect(
    results: Results, rows: Ints, called: tuple[StrongRegion, ...]
) -> tuple[StrongRegion, ...]:
    """A focus just short of a call must not hide behind milder tiles. It follows a notable call."""
    keys, weight = results.card.task.keys, weights(results.card)
    gravest = weight[keys.index(called[0].label)] if called else 0
    given = results.probabilities[rows, : len(keys)]
    likely = (given > _SUSPECTED) & (weight > gravest) & ~results.declined[rows, None]
    places, labels = np.nonzero(likely)
    if results.card.task.multi_label or not len(places):
        return called
    best = np.lexsort((given[places, labels], weight[labels]))[-1]
    row, label = rows[places[best]], labels[best]
    x, y = results.shapes.centres[row].tolist()
    probability = float(results.probabilities[row, label])
    suspect = StrongRegion(int(results.ids[row]), x, y, keys[label], probability, called=False)
    place = int(gravest > 0)
    return (*called[:place], suspect, *called[place : MAX_REGIONS - 1])


def _strongest(results: Results, rows: Ints, stride: float) -> tuple[StrongRegion, ...]:
    places, labels = np.nonzero(results.calls[rows])
    rows = rows[places]
    centres, probabilities = results.shapes.centres[rows], results.probabilities[rows, labels]
    order = np.lexsort((-probabilities, -weights(results.card)[labels]))
    regions: list[StrongRegion] = []
    while len(order) and len(regions) < MAX_REGIONS:
        best = order[0]
        x, y = centres[best].tolist()
        key, probability = results.card.task.keys[labels[best]], float(probabilities[best])
        regions.append(StrongRegion(int(results.ids[rows[best]]), x, y, key, probability))
        order = order[np.abs(centres[order] - centres[best]).max(axis=1) > 1.99 * stride]
    return tuple(regions)
