"""Which items the gallery shows, and in what order."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from histogui.catalog.card import ModelCard
from histogui.domain.arrays import Floats, Ints
from histogui.domain.queues import hold_still
from histogui.domain.vote import Queue
from histogui.gui.state.features import features
from histogui.gui.state.item import Item
from histogui.results import ranking
from histogui.results.results import Results

_IDS_PER_SOURCE = 2**44


def _interleaved(results: Results, rows: Ints) -> Floats:
    """Each photograph in proportion to its items, so that a random order stays a fair sample."""
    start = np.random.default_rng(list(results.request.fingerprint.encode())).random()
    return np.array([(np.arange(len(rows)) + start) / max(1, len(rows))])


@dataclass(frozen=True)
class Order:
    title: str
    arrange: Callable[[Results, Collection[str]], Ints] = field(compare=False)
    """From results, and the labels to filter by, to rows. It is called in a background thread."""
    from_model: bool = True
    """Whether it would betray the model's opinion, or other readers'."""
    feature: str | None = None
    """The label or measurement that it goes by."""
    queue: Queue = "browsing"
    """What votes from it record."""
    needs_labels: bool = False
    """Whether it is of no use with a model that only outlines."""
    merge_by: Callable[[Results, Ints], Floats] = field(default=_interleaved, compare=False)
    """For arranged rows, the keys by which `np.lexsort` makes one order of several photographs'."""


def _ranked_by(title: str, key: str | None) -> Order:
    def arrange(results: Results, having: Collection[str]) -> Ints:
        return ranking.ranked(results, key, having)

    def merge_by(results: Results, rows: Ints) -> Floats:
        return np.array([-ranking.values(results, key)[rows], results.groups[rows] == 0])

    return Order(title, arrange, True, key, merge_by=merge_by)


OVERALL = replace(_ranked_by("Most suspicious", None), queue="most suspicious")


def _across_the_slide(results: Results, having: Collection[str]) -> Ints:
    return np.sort(ranking.ranked(results, None, having)) if having else results.asked


def _one_after_another(results: Results, rows: Ints) -> Floats:
    return np.zeros((1, len(rows)), np.float32)


BY_PLACE = Order("Place on the slide", _across_the_slide, False, merge_by=_one_after_another)


def orders(card: ModelCard, added: Sequence[Order]) -> list[Order]:
    by_feature = (_ranked_by(title, key) for title, key in features(card, model_shown=True))
    usable = (order for order in added if card.task.labels or not order.needs_labels)
    return [OVERALL, BY_PLACE, *usable, *by_feature]


@dataclass(frozen=True, eq=False)
class Lineup:
    ids: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    """An item's own id, raised by `_IDS_PER_SOURCE` for each of the sources before its own."""
    sources: tuple[Results | None, ...] = ()
    """Of one slide, or of each photograph of a case."""
    in_order: bool = True
    """False once later items, which rank higher, have been put at the end."""

    def __len__(self) -> int:
        return len(self.ids)

    def item(self, id_here: int) -> Item | None:
        source, own_id = divmod(id_here, _IDS_PER_SOURCE)
        return Item.of(self.sources[source], own_id) if source < len(self.sources) else None

    def at(self, place: int) -> Item | None:
        return self.item(int(self.ids[place]))

    def place_of(self, fingerprint: str, item_id: int | None) -> int | None:
        for source, results in enumerate(self.sources):
            if item_id is not None and results and results.request.fingerprint == fingerprint:
                places = np.flatnonzero(self.ids == source * _IDS_PER_SOURCE + item_id)
                return int(places[0]) if len(places) else None
        return None

    def span(self, first: int, last: int) -> tuple[int, ...]:
        """The own ids from one place to another, in that direction, on the slide of the last."""
        between = self.ids[min(first, last) : max(first, last) + 1]
        sources, ids = np.divmod(between if first <= last else between[::-1], _IDS_PER_SOURCE)
        return tuple(ids[sources == sources[-1]].tolist())


def line_up(
    sources: tuple[Results | None, ...], order: Order, having: Collection[str], held: Lineup
) -> Lineup:
    """Items that are in `held` keep their order, and new ones follow them."""
    found = {n * _IDS_PER_SOURCE: results for n, results in enumerate(sources) if results}
    rows = {first: order.arrange(results, having) for first, results in found.items()}
    # In places among all the ids, which are dense and so far cheaper to look up than ids.
    every = np.concatenate([first + results.ids for first, results in found.items()])
    ranked = np.concatenate([every.searchsorted(first) + rows[first] for first in found])
    if len(found) > 1:
        keys = [order.merge_by(found[first], rows[first]) for first in found]
        ranked = ranked[np.lexsort(np.concatenate(keys, axis=1))]
    if not (len(held) and len(every)):
        return Lineup(every[ranked], sources)
    before = every.searchsorted(held.ids)
    places = hold_still(before[every.take(before, mode="clip") == held.ids], ranked)
    return Lineup(every[places], sources, np.array_equal(places, ranked))
