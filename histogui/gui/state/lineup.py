"""Which items the gallery shows, and in what order."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from histogui.catalog.card import ModelCard
from histogui.domain.arrays import Ints
from histogui.domain.queues import hold_still
from histogui.domain.vote import Queue
from histogui.gui.state.features import features
from histogui.results import ranking
from histogui.results.reader import Results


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


def _ranked_by(title: str, key: str | None) -> Order:
    return Order(title, lambda results, having: ranking.ranked(results, key, having), True, key)


OVERALL = replace(_ranked_by("Most suspicious", None), queue="most suspicious")


def _across_the_slide(results: Results, having: Collection[str]) -> Ints:
    return np.sort(ranking.ranked(results, None, having)) if having else results.asked


BY_PLACE = Order("Place on the slide", _across_the_slide, from_model=False)


def orders(card: ModelCard, added: Sequence[Order]) -> list[Order]:
    by_feature = (_ranked_by(title, key) for title, key in features(card, model_shown=True))
    usable = (order for order in added if card.task.labels or not order.needs_labels)
    return [OVERALL, BY_PLACE, *usable, *by_feature]


@dataclass(frozen=True, eq=False)
class Lineup:
    ids: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    in_order: bool = True
    """False once later items, which rank higher, have been put at the end."""

    def __len__(self) -> int:
        return len(self.ids)

    def place_of(self, item_id: int | None) -> int | None:
        if item_id is None:
            return None
        places = np.flatnonzero(self.ids == item_id)
        return int(places[0]) if len(places) else None

    def span(self, first: int, last: int) -> tuple[int, ...]:
        """The ids from one place to another, both included, in that direction."""
        ids = self.ids[min(first, last) : max(first, last) + 1].tolist()
        return tuple(ids if first <= last else reversed(ids))


def line_up(results: Results, order: Order, having: Collection[str], held: Lineup) -> Lineup:
    """Items that are in `held` keep their order, and new ones follow them."""
    ranked = results.ids[order.arrange(results, having)]
    if not len(held):
        return Lineup(ranked)
    ids = hold_still(held.ids[np.isin(held.ids, results.ids)], ranked)
    return Lineup(ids, np.array_equal(ids, ranked))
