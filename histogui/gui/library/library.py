"""The open project, and its slides."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from histogui.domain.errors import HistoGUIError
from histogui.domain.lab import Case, Location, Membership, RecordedScale, Sameness
from histogui.gui.library.project_state import ProjectState, state_of
from histogui.gui.state.observable import Value, derived
from histogui.gui.workbench import Workbench
from histogui.project import cases
from histogui.project.cases import SlideEntry
from histogui.project.store import Project, default_folder
from histogui.slides import SlideInfo

T = TypeVar("T")


def _ignore(result: object) -> None: ...


class Library:
    """Every use of the project goes through `use`, in order, in the one writing thread."""

    def __init__(self, bench: Workbench) -> None:
        self._background = bench.background
        self._project: Project | None = None  # this and the next are the writing thread's
        self._seen: ProjectState | None = None
        self.state = Value[ProjectState | None](None)
        """Changes with the project, the reader, and every edit, undo, merge or import."""
        self.folder = derived(lambda: s.folder if (s := self.state.value) else None, self.state)
        self.reader = derived(lambda: s.reader if (s := self.state.value) else None, self.state)
        self.entries = Value[tuple[SlideEntry, ...]](())
        self.cases = Value[tuple[Case, ...]](())
        self.state.watch(self._list)
        self.open(default_folder())
        bench.closed.listen(lambda _: self._close())

    def open(self, folder: Path, then: Callable[[], object] = lambda: None) -> None:
        """Turn to another project. If it cannot be opened, the present one stays."""

        def swap() -> None:
            project = Project.open(folder)
            self._close()
            self._project = project

        self._background.write(swap, lambda _: then())
        self._look()

    def use(
        self,
        work: Callable[[Project], T],
        then: Callable[[T], object] = _ignore,
        *,
        ended: Callable[[], object] | None = None,
    ) -> None:
        """On the UI thread, `then` is called if `work` succeeded, and `ended` however it went.

        If the work changed anything, `state` changes after both.
        """

        def with_project() -> T:
            if self._project is None:
                raise HistoGUIError(
                    "No project is open, so that was not saved; choose File > Open project."
                )
            return work(self._project)

        self._background.write(with_project, then, ended=ended)
        self._look()

    def add(self, info: SlideInfo, then: Callable[[float | None], object]) -> None:
        """List a slide, and call `then` with the scale that was recorded for it, if any.

        It is called even where the project cannot be written: the slide can still be viewed.
        """

        def recorded_mpp() -> float | None:
            scale = self._project and self._project.get(RecordedScale, info.fingerprint)
            return scale.mpp if scale else None

        def add() -> None:
            if self._project:
                cases.add_slide(self._project, info.fingerprint, info.path)

        self._background.write(recorded_mpp, then)
        self._background.write(add)
        self._look()

    def _look(self) -> None:
        def look() -> ProjectState | None:
            self._seen = self._project and state_of(self._project, self._seen)
            return self._seen

        self._background.write(look, self.state.set)

    def _list(self, state: ProjectState | None) -> None:
        if state and state.touches(Case, Location, Membership, RecordedScale, Sameness):
            self.use(lambda project: tuple(cases.cases(project)), self.cases.set)
            self.use(lambda project: tuple(cases.slides(project)), self.entries.set)

    def _close(self) -> None:
        if self._project:
            self._project.close()
