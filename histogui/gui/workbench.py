"""What every feature is handed."""

from collections.abc import Callable
from typing import cast

from histogui import files, storage
from histogui.gui.background import Background
from histogui.gui.failures import show_failures
from histogui.gui.shell.actions import Actions
from histogui.gui.shell.window import MainWindow
from histogui.gui.state.observable import Event, Value
from histogui.gui.state.session import Session
from histogui.gui.state.settings import Settings


class Workbench:
    def __init__(self) -> None:
        self.background = Background()
        self.settings = Settings(files.home() / "settings.json", self.background.write)
        self.session = Session()
        self.window = MainWindow()
        self.actions = Actions(self.window, self.window.menus)
        self.closed = Event[None]()
        """Comes after the last background work has ended."""
        self.hurried = Value(False)
        """True for a moment while a slide that was named at launch has the cores to itself."""
        self._parts: dict[object, object] = {}
        show_failures(self.background, self.window.messages)
        for problem in filter(None, (self.settings.problem, storage.recover())):
            self.fail(problem)

    def part[T](self, kind: Callable[[Workbench], T]) -> T:
        """The window's one `kind(workbench)`, made on first use: how features find each other."""
        if kind not in self._parts:
            self._parts[kind] = kind(self)
        return cast(T, self._parts[kind])

    def fail(self, error: BaseException) -> None:
        self.background.failed.emit(error)

    def close(self) -> None:
        """Once the window has closed: end the workers, and finish what is being written."""
        self.background.close()
        self.closed.emit(None)
