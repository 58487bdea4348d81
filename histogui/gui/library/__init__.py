"""Opening slides, and the project that lists them."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QMenu

from histogui.gui.home import OPEN_SLIDE, recent_paths
from histogui.gui.library.finding import ask_where
from histogui.gui.library.opener import Opener
from histogui.gui.shell.actions import Action
from histogui.gui.state.observable import Value, follow
from histogui.gui.state.session import Notice
from histogui.gui.widgets import caption, choose_folder
from histogui.gui.workbench import Workbench
from histogui.slides import SUFFIXES


def plug_in(bench: Workbench) -> None:
    opener, recent = bench.part(Opener), recent_paths(bench)
    bench.session.asked_to_open.listen(opener.open)
    bench.window.dropped.listen(opener.open)
    opener.missing.listen(partial(ask_where, bench))

    def last_folder() -> str:
        return str(Path(str(recent.value[0])).parent) if recent.value else ""

    def choose_slides() -> None:
        kinds = f"Slides and photographs ({' '.join(f'*{x}' for x in SUFFIXES)});;All files (*)"
        names, _ = QFileDialog.getOpenFileNames(
            bench.window, "Open slide", last_folder(), kinds,
            options=QFileDialog.Option.HideNameFilterDetails,
        )  # fmt: skip
        if names:
            opener.open([Path(name) for name in names])

    def choose_slide_folder() -> None:
        if folder := choose_folder(bench.window, "Open a folder", last_folder()):
            opener.open([folder])

    bench.actions.add(
        "File",
        Action(OPEN_SLIDE, choose_slides, ("Ctrl+O",), icon="folder-open", caption="Open"),
        Action("Open a folder of slides or photographs…", choose_slide_folder, ("Ctrl+Shift+O",)),
    )
    list_recent(bench, bench.actions.submenu("File", "Open recent"), recent)

    def say_what_next() -> None:
        notice = Notice("No slide is open.", OPEN_SLIDE, choose_slides)
        bench.session.notify("no slide", None if bench.session.slide.value else notice)

    follow(say_what_next, bench.session.slide, bench.session.notices)


def list_recent(bench: Workbench, menu: QMenu, recent: Value[list[str]]) -> None:
    """Keep a menu filled with the slides or projects that were opened last."""

    def fill(paths: list[str]) -> None:
        menu.clear()
        menu.setEnabled(bool(paths))
        for path in (Path(str(path)) for path in paths):
            menu.addAction(caption(path.name), partial(bench.session.asked_to_open.emit, [path]))
        menu.addSeparator()
        menu.addAction("Clear this list", partial(recent.set, []))

    recent.watch(fill)
