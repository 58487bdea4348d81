"""The main window: a header, the pages and a status bar. It only holds what is plugged in."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QPaintEvent
from PySide6.QtWidgets import QMainWindow, QMenuBar, QSizePolicy, QStackedWidget, QWidget

from histogui.gui.shell.messages import MessageBar
from histogui.gui.state.observable import Event, Value
from histogui.gui.theme import logo
from histogui.gui.widgets import button, column, frame, label, row


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.page = Value("")
        """The title of the page in view."""
        self.painted = Value(False)
        self.closing = Event[None]()
        self.dropped = Event[Sequence[Path]]()
        self.messages = MessageBar()
        self.menus = QMenuBar()
        self.menus.setSizePolicy(QSizePolicy.Policy.Minimum, QSizePolicy.Policy.Fixed)
        self._tabs, self._corner = row(gap=0), row()
        self._stack = QStackedWidget()
        self._builders: dict[str, Callable[[], QWidget]] = {}
        self._pages: dict[str, QWidget] = {}

        self.setWindowTitle("HistoGUI")
        self.setWindowIcon(logo())
        self.setAcceptDrops(True)
        mark = label()
        mark.setPixmap(logo().pixmap(22, 22))
        brand = row(mark, label("HistoGUI", "brand"), margin=(6, 0))
        header = row(brand, self._tabs, None, self._corner, self.menus, gap=14, margin=(8, 0))
        header.setAlignment(self.menus, Qt.AlignmentFlag.AlignVCenter)
        body = column(frame(header, "header"), self.messages, self._stack, gap=0)
        body.setStretchFactor(self._stack, 1)
        self.setCentralWidget(frame(body))
        self.statusBar().setSizeGripEnabled(False)
        self.page.on_change(self.turn_page)

    def add_page(
        self, title: str, build: Callable[[], QWidget], enabled: Value[bool] | None = None
    ) -> None:
        """Add a tab to the header. The page is built when it is first shown."""
        self._builders[title] = build
        tab = button(title, lambda: self.page.set(title), "tab")
        tab.setCheckable(True)
        tab.setAutoExclusive(True)
        self._tabs.addWidget(tab)
        self.page.watch(lambda shown: tab.setChecked(shown == title))
        if enabled:
            enabled.watch(tab.setEnabled)

    def cover(self, widget: QWidget) -> None:
        """Show it in place of the page, until the page is turned or `turn_page` is called."""
        self._stack.setCurrentIndex(self._stack.addWidget(widget))

    def add_to_header(self, widget: QWidget) -> None:
        """For what must be in view on every page."""
        self._corner.addWidget(widget)

    def paintEvent(self, event: QPaintEvent) -> None:
        self.painted.set(True)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.closing.emit(None)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if files_in(event):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.dropped.emit(files_in(event))

    def turn_page(self) -> None:
        title = self.page.value
        if title not in self._pages:
            self._pages[title] = self._builders[title]()
            self._stack.addWidget(self._pages[title])
        self._stack.setCurrentWidget(self._pages[title])


def files_in(event: QDropEvent) -> list[Path]:
    return [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
