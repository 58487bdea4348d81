"""The queues, as orders of the gallery. "Most suspicious" is the gallery's own first order."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from histogui.domain import queues
from histogui.domain.answering import unanswered
from histogui.domain.arrays import Floats, Ints
from histogui.domain.ballot import Ballot, tally
from histogui.domain.task import Task
from histogui.domain.vote import Queue
from histogui.gui.gallery.panel import Gallery
from histogui.gui.library.library import Library
from histogui.gui.review import REVIEW
from histogui.gui.state.lineup import Order
from histogui.gui.voting.ledger import read_ledger
from histogui.gui.voting.on_slide import SlideVoting
from histogui.gui.voting.witness import Witness
from histogui.gui.workbench import Workbench
from histogui.project import glimpses
from histogui.project.glimpses import Sight
from histogui.project.identity import Identities
from histogui.project.store import Project
from histogui.results.results import Results


@dataclass(frozen=True)
class _Standing:
    """All that a queue goes by."""

    results: Results
    task: Task
    ballots: dict[int, Ballot]
    """By row."""


def open_check_queue(bench: Workbench, task: Task | None = None) -> None:
    """Hide all opinions, and put the slide's items to the reader in random order."""
    bench.part(Queues).open_check(task)


class Queues:
    def __init__(self, bench: Workbench) -> None:
        self._bench, self._session = bench, bench.session
        self._items, self._voting = bench.part(Gallery).items, bench.part(SlideVoting)
        self._library = bench.part(Library)
        self._beginning = False
        self.random = self._order(
            "random", lambda one: drawn_at_random(one.results), from_model=False
        )
        self._orders = (
            self._order("least certain", _least_certain, needs_labels=True),
            self.random,
            self._order("readers disagree", _readers_disagree),
            self._order("model disagrees", _model_disagrees, needs_labels=True),
        )
        for order in self._orders:
            self._items.add_order(order)
        self._library.reader.on_change(self._start_afresh)
        self._voting.chosen.on_change(self._catch_up)
        self._items.rearranged.listen(lambda _: self._begin())

    def open_check(self, task: Task | None) -> None:
        bench, session = self._bench, self._session
        session.selection.set(())
        session.model_shown.set(False)
        if task:
            self._voting.chosen.set(task.name)
            if model := next((m for m in session.models.value if m.card.task == task), None):
                session.model.set(model)
        self._items.order.set(self.random)
        if session.slide.value:
            bench.window.page.set(REVIEW)
        if self._items.card.value is None:
            first = "Analyse this slide" if session.slide.value else "Open and analyse a slide"
            bench.window.messages.tell(f"Blind reading is on. {first}, then press Enter to begin.")
            return

        def arrange(_: None) -> None:
            self._beginning = True
            self._items.arrange()

        bench.part(Witness).flush()
        self._library.use(lambda _: None, arrange)  # once all that came before is on disk

    def _start_afresh(self) -> None:
        self._session.selection.set(())
        self._catch_up()

    def _catch_up(self) -> None:
        begun = self._session.selection.value or self._items.awaited
        if self._items.order.value in self._orders and not begun:
            self._items.arrange()

    def _begin(self) -> None:
        beginning, self._beginning = self._beginning, False
        if beginning and not self._session.selection.value:
            self._items.choose(0)

    def _order(
        self,
        queue: Queue,
        rank: Callable[[_Standing], Ints],
        *,
        from_model: bool = True,
        needs_labels: bool = False,
    ) -> Order:
        put_off: dict[Path, Ints] = {}
        """By file of results: the rows that come last, among a case's photographs too."""

        def arrange(results: Results, having: Collection[str]) -> Ints:
            task, state = self._voting.task.value, self._library.state.value
            if state is None:
                return results.asked[:0]
            with Project.read(state.folder) as project:
                me = Identities(project)(state.reader.id)
                ledger = read_ledger(project, task, results.request.fingerprint, results)
            standing = _Standing(results, task, ledger.by_row(results))
            rows = rank(standing)
            for key in having:
                rows = rows[results.calls[rows, results.card.task.keys.index(key)]]
            seen = _seen(results, state.reader.name) if queue == "random" else []
            late = put_off[results.path] = np.concatenate([_finished(standing, me), *seen])
            return rows[np.argsort(np.isin(rows, late), kind="stable")]

        def merge_by(results: Results, rows: Ints) -> Floats:
            late = np.isin(rows, put_off.get(results.path, ()))
            return np.vstack([plain.merge_by(results, rows), late])

        plain = Order(queue.capitalize(), arrange, from_model, None, queue, needs_labels)
        return replace(plain, merge_by=merge_by)


def drawn_at_random(results: Results) -> Ints:
    """All rows, whatever the model takes them for, in an order that the slide alone decides."""
    seed = int.from_bytes(results.request.fingerprint.encode())
    return results.asked[queues.at_random(results.ids[results.asked], seed)]


def _finished(standing: _Standing, me: str) -> Ints:
    mine = {row: b.votes[me].answers for row, b in standing.ballots.items() if me in b.votes}
    done = [row for row, answers in mine.items() if not unanswered(standing.task, answers)]
    return np.array(done, np.int64)


def _seen(results: Results, reader_name: str) -> list[Ints]:
    """The rows that the reader can no longer read blind."""
    sight = Sight(reader_name, results.request.fingerprint, results.card.task.unit, "model")
    return [results.inside(region) for region in glimpses.regions(sight)]


def _least_certain(standing: _Standing) -> Ints:
    results = standing.results
    eligible = np.zeros(len(results.ids), bool)
    eligible[results.counted] = True
    rows = queues.least_certain(*_opinions(results))
    return rows[(eligible & ~results.declined)[rows]]


def _readers_disagree(standing: _Standing) -> Ints:
    disputed = {row: b for row, b in standing.ballots.items() if b.disputes(standing.task)}
    rows = np.array(list(disputed), np.int64)
    split = rows[queues.readers_disagree(*tally(list(disputed.values()), standing.task))]
    return queues.hold_still(split, rows)  # the rest differ on whether it is a target at all


def _model_disagrees(standing: _Standing) -> Ints:
    results = standing.results
    voted = [row for row in standing.ballots if not results.declined[row]]
    rows = np.array(voted if standing.task == results.card.task else [], np.int64)
    if not len(rows):
        return rows
    probabilities, thresholds = _opinions(results)
    votes = tally([standing.ballots[row] for row in voted], standing.task)
    return rows[queues.model_disagrees(probabilities[rows], thresholds, *votes)]


def _opinions(results: Results) -> tuple[Floats, Floats | None]:
    """Of the task's labels: the probabilities and, if they are features, the thresholds."""
    card, keys = results.card, results.card.task.keys
    thresholds = [np.nan if key in card.not_validated else card.threshold(key) for key in keys]
    given = results.probabilities[:, : len(keys)]
    return given, np.array(thresholds, given.dtype) if card.task.multi_label else None
