"""Working through the queue, one slide at a time. No widgets.

Each slide is first opened in a worker, so that a bad file or a missing scale shows long before its
turn, and a decoder that crashes costs that slide only.
"""

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from histogui.analysis.listed import request_on
from histogui.domain.errors import HistoGUIError
from histogui.domain.progress import Progress
from histogui.gui.analysis.runs import Analyses
from histogui.gui.background import QUEUE, Cancel
from histogui.gui.library.library import Library
from histogui.gui.queue.entries import Entry, Key, State
from histogui.gui.queue.keeping import SlideQueue
from histogui.gui.state.observable import Event, Value, derived
from histogui.gui.workbench import Workbench
from histogui.jobs.job import Job
from histogui.log import explain
from histogui.project import cases
from histogui.project.cases import SlideEntry
from histogui.project.store import Project
from histogui.results.request import Request
from histogui.slides import SlideInfo

_PATIENCE_TO_OPEN_S = 120


@dataclass(eq=False)
class _Turn:
    key: Key
    cancel: Cancel = lambda: None
    expected_to_end: bool = False
    """False at its end means that the reader has cancelled it."""


class QueueRunner:
    def __init__(self, bench: Workbench) -> None:
        self._bench, self._library = bench, bench.part(Library)
        self._queue, self._analyses = bench.part(SlideQueue), bench.part(Analyses)
        self._opening: dict[Path, Cancel] = {}
        self._turn: _Turn | None = None
        self._due = self._closing = self._has_worked = False
        self.infos = Value[dict[Path, SlideInfo]]({})
        """Of the waiting slides that have been opened."""
        self.unscaled = derived(self._unscaled, self.infos, self._library.entries)
        self.running = Value[tuple[Key, int] | None](None)
        """With its percentage."""
        self.ran_out = Event[None]()
        """It has worked, and there is nothing more that it can do."""
        sources = self._queue.line, self.infos, self._library.entries, self._analyses.running
        for source in (*sources, bench.session.models):
            source.on_change(self._advance_soon)
        self._library.folder.on_change(self._leave_project)
        bench.window.closing.listen(lambda _: setattr(self, "_closing", True))

    def _unscaled(self) -> frozenset[Path]:
        unanswered = {e.fingerprint for e in self._library.entries.value if not e.scale}
        return frozenset(
            path
            for path, info in self.infos.value.items()
            if info.fingerprint in unanswered and info.brightfield and not info.scale
        )

    def _leave_project(self) -> None:
        self._stop_turn()
        self._let_go_of_all_but(set())

    def _advance_soon(self) -> None:
        """Not at once, since advancing changes much of what it is called by."""
        if not self._due:
            self._due = True
            self._bench.background.post(self._advance)

    def _advance(self) -> None:
        self._due = False
        if self._closing:
            return
        line = self._queue.line.value
        waiting = line.having(State.WAITING)
        self._let_go_of_all_but({key.path for key in waiting})
        for key in waiting:
            if key.path not in self.infos.value and key.path not in self._opening:
                self._open(key.path)
        plan = self._plan(waiting)
        if self._turn:
            if line.paused or self._turn.key not in waiting:
                self._stop_turn()
        elif plan and not line.paused:
            self._start_next(plan)
        else:
            self._bench.background.free(QUEUE)
            if self._has_worked and not line.paused:
                self._has_worked = False
                self.ran_out.emit(None)

    def _let_go_of_all_but(self, paths: set[Path]) -> None:
        for path in self._opening.keys() - paths:
            self._opening.pop(path)()
        self.infos.set({path: info for path, info in self.infos.value.items() if path in paths})

    def _open(self, path: Path) -> None:
        folder = self._library.folder.value

        def wanted() -> bool:
            return self._opening.get(path) is cancel

        def add(info: SlideInfo, project: Project) -> None:
            if project.folder == folder:
                cases.add_slide(project, info.fingerprint, info.path)

        def listed(info: SlideInfo) -> None:
            if wanted():
                del self._opening[path]
                known = Entry(fingerprint=info.fingerprint)
                self._queue.change(self._waiting_at(path), lambda _: known)
                self.infos.set(self.infos.value | {path: info})

        def failed(error: BaseException) -> None:
            if wanted():
                del self._opening[path]
                self._end(self._waiting_at(path), State.FAILED, explain(error))

        def opened(info: SlideInfo) -> None:
            unlisted = HistoGUIError(f"{path} could not be added to the project; try it again.")
            if wanted():
                self._library.use(
                    partial(add, info), lambda _: listed(info), ended=lambda: failed(unlisted)
                )

        function = "histogui.analysis.queued:describe"
        job = Job(f"Opening {path}", function, {"path": path}, _PATIENCE_TO_OPEN_S)
        cancel = self._bench.background.run(job, opened, lane="opening", failed=failed)
        self._opening[path] = cancel

    def _plan(self, waiting: list[Key]) -> dict[Key, Request | None]:
        """None for a slide that will be ready in a moment. One that cannot be analysed fails."""
        listed = {entry.fingerprint: entry for entry in self._library.entries.value}
        plan: dict[Key, Request | None] = {}
        for key in (key for key in waiting if key.path not in self.unscaled.value):
            info = self.infos.value.get(key.path)
            if not (info and info.fingerprint in listed and self._bench.session.models.value):
                plan[key] = None
                continue
            try:
                plan[key] = self._request(key, info, listed[info.fingerprint])
            except HistoGUIError as error:
                self._end([key], State.FAILED, str(error))
        return plan

    def _start_next(self, plan: dict[Key, Request | None]) -> None:
        for key, request in plan.items():
            if request is None:
                return  # it keeps its turn
            if not self._analyses.on([request.fingerprint]):  # else the reader is analysing it
                self._start(key, request)
                return

    def _request(self, key: Key, info: SlideInfo, entry: SlideEntry) -> Request:
        session = self._bench.session
        model = session.model_of(key.task)
        if model is None:
            raise HistoGUIError(f"No model is in use for {key.task}; approve one, and try again.")
        in_view = session.shows(info.fingerprint)
        request = request_on(info, entry, model, session.models.value)
        return replace(request, first=session.camera.value.region if in_view else None)

    def _start(self, key: Key, request: Request) -> None:
        turn = self._turn = _Turn(key)
        self._has_worked = True
        self.running.set((key, 0))

        def step(progress: Progress) -> None:
            self.running.set((key, 100 * progress.done // max(1, progress.total)))

        def conclude(state: State, note: str) -> None:
            if not turn.expected_to_end:
                turn.expected_to_end = True
                self._end([key], state, note)

        def ended() -> None:
            self._turn = None
            self.running.set(None)
            if not (turn.expected_to_end or self._closing):
                self._queue.pause(True)

        function = "histogui.analysis.queued:analyse_and_tell"
        turn.cancel = self._analyses.run(
            Job(f"The analysis of {key.path.name}", function, {"request": request}),
            [request.fingerprint],
            partial(conclude, State.FINISHED),
            lane=QUEUE,
            progress=step,
            failed=lambda error: conclude(State.FAILED, explain(error)),
            ended=ended,
        )

    def _stop_turn(self) -> None:
        if self._turn:
            self._turn.expected_to_end = True
            self._turn.cancel()

    def _waiting_at(self, path: Path) -> list[Key]:
        return [key for key in self._queue.line.value.having(State.WAITING) if key.path == path]

    def _end(self, keys: list[Key], state: State, note: str) -> None:
        self._queue.change(keys, lambda entry: replace(entry, state=state, note=note))
