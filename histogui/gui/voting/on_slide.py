"""Voting on the Review page: on the selected items, else on the drawn region. No widgets."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

import numpy as np

from histogui.analysis.scan import open_scan, read_patch
from histogui.domain.arrays import Outline
from histogui.domain.ballot import Ballot
from histogui.domain.drawing import Points, bounds
from histogui.domain.errors import HistoGUIError
from histogui.domain.region import Region
from histogui.domain.task import Task
from histogui.domain.vote import Answers
from histogui.gui.gallery.panel import Gallery
from histogui.gui.library.library import Library
from histogui.gui.review import REVIEW
from histogui.gui.state.item import Item
from histogui.gui.state.observable import Value, derived, follow
from histogui.gui.voting.booth import Booth
from histogui.gui.voting.ledger import REGION, Ledger, read_ledger
from histogui.gui.voting.poll import MOST_AT_ONCE, Poll, Subject, core
from histogui.gui.workbench import Workbench
from histogui.project import voting
from histogui.project.store import Project
from histogui.results.request import Request
from histogui.results.suggestions import suggestion
from histogui.slides import Slide


class SlideVoting:
    def __init__(self, bench: Workbench) -> None:
        self._session = session = bench.session
        self._library, self._page = bench.part(Library), bench.window.page
        self._items, booth = bench.part(Gallery).items, bench.part(Booth)
        self._known_tasks = booth.tasks
        self.region = derived(self._region, session.region, session.selection)
        offering = session.card, session.model, session.models, booth.tasks
        self.tasks = derived(self._tasks, self.region, *offering)
        """Those that can be asked of what is selected, whether they have a model or not."""
        self.chosen = Value("")
        """The name of the task that the reader prefers."""
        self.task = derived(self._task, self.tasks, self.chosen)
        self.ledger = Value(Ledger())
        self.elsewhere = Value[Mapping[Path, Ledger]]({})
        """For a case's other photographs, by the file of their results."""
        self.poll = Value[Poll | None](None)
        self._request = object()
        self._scope = derived(
            lambda: (self._library.folder.value, session.slide.value, self.task.value, self._file),
            self._library.folder, session.slide, self.task, session.results,
        )  # fmt: skip
        self._scope.on_change(self._start_afresh)
        session.region.on_change(self._turn_to_region)
        session.results.on_change(self._load)
        booth.stale.listen(lambda _: self._reload())
        sources = session.selection, session.results, session.model_shown, session.mpp
        follow(self._ask, *sources, self.region, self.task, self.ledger)
        booth.add_poll(REVIEW, self.poll)

    def ballot_on(self, item: Item) -> Ballot | None:
        """For an item of another photograph, None until `elsewhere` has changed."""
        results, task = item.results, self.task.value
        if results.path == self._file:
            return self.ledger.value.on(item.id)
        if results.path not in self.elsewhere.value:
            self.elsewhere.set({**self.elsewhere.value, results.path: Ledger()})
            self._library.use(
                lambda project: read_ledger(project, task, results.request.fingerprint, results),
                lambda ledger: self.elsewhere.set({**self.elsewhere.value, results.path: ledger}),
            )
        return self.elsewhere.value[results.path].on(item.id)

    def subject(self, item: Item) -> Subject:
        """An item of another photograph comes without its ballot."""
        results, task = item.results, self.task.value
        here = results.path == self._file
        slide = (self._session.slide.value if here else None) or results.request
        mpp = results.request.mpp
        make = partial(_new_item, slide, task, item.read_outline, mpp, results.path.stem)
        suggested: Answers = {}
        if self._session.model_shown.value and results.card.task == task:
            suggested = suggestion(results.card, results.probabilities[item.row])
            suggested = {} if results.declined[item.row] else suggested
        ballot = self.ledger.value.on(item.id) if here else None
        return Subject(item.id, item.slide, place_of(item), ballot, make, suggested)

    @property
    def _file(self) -> object:
        results = self._session.results.value
        return results and results.path

    def _region(self) -> Points | None:
        return None if self._session.selection.value else self._session.region.value

    def _turn_to_region(self) -> None:
        if self._session.region.value:
            self._session.selection.set(())

    def _tasks(self) -> list[Task]:
        card, models = self._session.card.value, self._session.models.value
        unit = "tile" if self.region.value or card is None else card.task.unit
        chosen = self._session.model.value
        first = [each.task for each in (card, chosen and chosen.card) if each]
        every = (*first, *(model.card.task for model in models), *self._known_tasks.value.values())
        by_name: dict[str, Task] = {}
        for task in every:
            by_name.setdefault(task.name, task)
        return [task for task in by_name.values() if task.unit == unit and task.labels]

    def _task(self) -> Task:
        offered = self.tasks.value
        return next((task for task in offered if task.name == self.chosen.value), offered[0])

    def _start_afresh(self) -> None:
        self.ledger.set(Ledger())
        self._reload()

    def _reload(self) -> None:
        self._load()
        self.elsewhere.set({})

    def _load(self) -> None:
        slide, results, task = (
            self._session.slide.value,
            self._session.results.value,
            self.task.value,
        )
        request = self._request = object()
        if slide is None or self._page.value != REVIEW or self._library.folder.value is None:
            return

        def read(project: Project) -> Ledger | None:
            if request is not self._request:
                return None
            return read_ledger(project, task, slide.info.fingerprint, results)

        def show(ledger: Ledger | None) -> None:
            if ledger and scope == self._scope.value:
                self.ledger.set(ledger)

        scope = self._scope.value
        self._library.use(read, show)

    def _ask(self) -> None:
        session, task, scope = self._session, self.task.value, self._scope.value
        card, subjects = session.card.value, self._subjects(task)

        def saved(ballots: Mapping[int, Ballot]) -> None:
            if scope == self._scope.value:
                self.ledger.set(self.ledger.value.with_saved(ballots))

        shown = session.model_shown.value
        judge = card if card and card.task.labels and card.task.unit == task.unit else None
        poll = Poll(
            task,
            subjects,
            (lambda: "browsing") if self.region.value else self._items.queue_of_selection,
            saved,
            blind=not shown,
            model_shown=shown and judge is not None,
            model=judge.version if judge else "",
        )
        self.poll.set(poll if subjects else None)

    def _subjects(self, task: Task) -> tuple[Subject, ...]:
        session = self._session
        slide, region = session.slide.value, self.region.value
        if slide and region:
            outline = np.array(region)
            make = partial(_new_item, slide, task, outline.copy, session.mpp.value, "drawn")
            ballot = self.ledger.value.on_region(outline)
            return (Subject(REGION, slide.info.fingerprint, bounds(outline), ballot, make),)
        selected = session.selection.value[-MOST_AT_ONCE - 1 :] if slide else ()
        items = (Item.of(session.results.value, id) for id in selected)
        return tuple(self.subject(item) for item in items if item)


def place_of(item: Item) -> Region:
    results = item.results
    return core(*item.centre, float(results.shapes.minor_um[item.row]) / results.request.mpp)


def _new_item(
    slide: Slide | Request,
    task: Task,
    read_outline: Callable[[], Outline],
    mpp: float | None,
    analysis: str,
    project: Project,
) -> voting.NewItem:
    if isinstance(slide, Request):
        with open_scan(slide) as scan:
            return _new_item(scan.slide, task, read_outline, mpp, analysis, project)
    if mpp is None:
        raise HistoGUIError(
            f"{slide.info.name} has no known scale, so the vote was not saved; enter its scale."
        )
    outline = read_outline()
    patch = read_patch(slide, task, outline, mpp)
    return voting.new_item(project, task, slide.info.fingerprint, outline, mpp, patch, analysis)
