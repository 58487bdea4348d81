"""The open project, and its slides."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from histogui.domain.errors import HistoGUIError
from histogui.domain.lab import RecordedScale
from histogui.gui.state.observable import Value
from histogui.gui.workbench import Workbench
from histogui.project import cases
from histogui.project.cases import SlideEntry
from histogui.project.store import Project, default_folder
from histogui.slides import SlideInfo

T = TypeVar("T")


class Library:
    """Every use of the project goes through `use`, in order, in the one writing thread."""

    def __init__(self, bench: Workbench) -> None:
        self._background = bench.background
        self._project: Project | None = None  # the writing thread's
        self.folder = Value[Path | None](None)
        """Of the project that is open."""
        self.entries = Value[tuple[SlideEntry, ...]](())
        self.open(default_folder())
        bench.closed.listen(lambda _: self._close())

    def open(self, folder: Path) -> None:
        """Turn to another project. If it cannot be opened, the present one stays."""

        def swap() -> None:
            project = Project.open(folder)
            self._close()
            self._project = project

        def opened(_: None) -> None:
            self.folder.set(folder)
            self.refresh()

        self._background.write(swap, opened)

    def use(self, work: Callable[[Project], T], then: Callable[[T], object]) -> None:
        """`then` is called on the UI thread, and only if `work` succeeded."""

        def with_project() -> T:
            if self._project is None:
                raise HistoGUIError(
                    "No project is open, so that was not saved; close any other HistoGUI that "
                    "uses it, and start this one again."
                )
            return work(self._project)

        self._background.write(with_project, then)

    def refresh(self) -> None:
        self.use(lambda project: tuple(cases.slides(project)), self.entries.set)

    def add(self, info: SlideInfo, then: Callable[[float | None], object]) -> None:
        """List a slide, and call `then` with the scale that was recorded for it, if any.

        It is called even where the project cannot be written: the slide can still be viewed.
        """

        def recorded_mpp() -> float | None:
            scale = self._project and self._project.get(RecordedScale, info.fingerprint)
            return scale.mpp if scale else None

        def add() -> tuple[SlideEntry, ...]:
            if self._project is None:
                return ()
            cases.add_slide(self._project, info.fingerprint, info.path)
            return tuple(cases.slides(self._project))

        self._background.write(recorded_mpp, then)
        self._background.write(add, self.entries.set)

    def _close(self) -> None:
        if self._project:
            self._project.close()
