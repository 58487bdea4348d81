"""The open project, and its cases and slides."""

from collections.abc import Callable, Sequence
from pathlib import Path

from histogui import storage
from histogui.domain.errors import HistoGUIError
from histogui.domain.lab import RecordedScale
from histogui.domain.progress import Report
from histogui.gui.activity import Activities
from histogui.gui.background import nothing
from histogui.gui.library.project_state import ProjectState, state_of
from histogui.gui.library.shelf import SHELVED, Shelf, read_shelf
from histogui.gui.state.observable import Value, derived
from histogui.gui.workbench import Workbench
from histogui.project import cases
from histogui.project.store import Project, default_folder, is_project
from histogui.slides import SlideInfo


class Library:
    """Every use of the project goes through `use`, in order, in the one writing thread."""

    def __init__(self, bench: Workbench) -> None:
        self._bench, self._background = bench, bench.background
        self._project: Project | None = None  # this and the next are the writing thread's
        self._seen: ProjectState | None = None
        self.state = Value[ProjectState | None](None)
        """Changes with the project, the reader, and every edit, undo, merge or import."""
        self.folder = derived(lambda: s.folder if (s := self.state.value) else None, self.state)
        self.reader = derived(lambda: s.reader if (s := self.state.value) else None, self.state)
        self.shelf = Value(Shelf())
        self.entries = derived(lambda: self.shelf.value.slides, self.shelf)
        self.cases = derived(lambda: self.shelf.value.cases, self.shelf)
        self._last = bench.settings.remembered("project", "")
        self.state.watch(self._list)
        self._resume()
        bench.closed.listen(lambda _: self._close())

    def open(self, folder: Path, then: Callable[[], object] = nothing) -> None:
        """Turn to a project, and to no slide. If it cannot be opened, the present one stays."""
        session = self._bench.session
        slide, mpp, here = session.slide.value, session.entered_mpp.value, self.folder.value
        session.show(None)  # first, so that no work on it can land in the other project

        def ended() -> None:
            if self.folder.value == here and session.slide.value is None:
                session.show(slide, mpp)

        def swap() -> ProjectState | None:
            self._swap(folder)
            return self._state()

        def opened(state: ProjectState | None) -> None:
            self._last.set(str(folder))
            self.state.set(state)
            self.use(nothing, lambda _: then())  # by when `shelf` is the new project's

        self._background.write(swap, opened, ended=ended)

    def use[T](
        self,
        work: Callable[[Project], T],
        then: Callable[[T], object] = nothing,
        *,
        ended: Callable[[], object] | None = None,
    ) -> None:
        """On the UI thread, `then` is called if `work` succeeded, and `ended` however it went.

        If the work changed anything, `state` changes after both.
        """

        def with_project() -> T:
            if self._project is None:
                raise HistoGUIError(
                    "No project is open, so that was not saved; open one from the Project menu."
                )
            return work(self._project)

        self._background.write(with_project, then, ended=ended)
        self._background.write(self._state, self.state.set)

    def use_at_length[T](
        self, title: str, work: Callable[[Project, Report], T], then: Callable[[T], object]
    ) -> None:
        """As `use`, with a bar and Cancel."""
        report, end = self._bench.part(Activities).watch(title)
        self.use(lambda project: work(project, report), then, ended=end)

    def add(
        self, infos: Sequence[SlideInfo], then: Callable[[float | None], object] = nothing
    ) -> None:
        """List slides, and call `then` with the scale that was recorded for the first, if any.

        It is called even where the project cannot be written: the slide can still be viewed.
        """

        def recorded_mpp() -> float | None:
            scale = self._project and self._project.get(RecordedScale, infos[0].fingerprint)
            return scale.mpp if scale else None

        def add() -> None:
            if self._project:
                for info in infos:
                    cases.add_slide(self._project, info.fingerprint, info.path)

        self._background.write(recorded_mpp, then)
        self._background.write(add)
        self._background.write(self._state, self.state.set)

    def _resume(self) -> None:
        """Open the project that was chosen last; failing that, say why and open the default one."""
        folder = Path(self._last.value or default_folder())

        def fall_back() -> ProjectState | None:
            if self._project is None and folder != default_folder():
                self._swap(default_folder())
            return self._state()

        self._background.write(lambda: self._swap(folder))
        self._background.write(fall_back, self.state.set)

    def _swap(self, folder: Path) -> None:
        before = self._project
        if folder == default_folder():
            storage.connected("project")
        elif not is_project(folder):
            raise HistoGUIError(
                f"{folder} holds no HistoGUI project; connect its drive, or choose another folder."
            )
        if before and folder.resolve() == before.folder.resolve():
            return
        self._project = Project.open(folder)
        if before:
            before.close()
            self._project.read_as(before.reader.name)  # the same person is still at the desk

    def _state(self) -> ProjectState | None:
        self._seen = state_of(self._project, self._seen) if self._project else None
        return self._seen

    def _list(self, state: ProjectState | None) -> None:
        if state and state.touches(*SHELVED):
            self.use(read_shelf, self.shelf.set)

    def _close(self) -> None:
        if self._project:
            self._project.close()
