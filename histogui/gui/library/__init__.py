"""Opening slides, and the project that lists them."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu

from histogui.gui.home import OPEN_SLIDE, recent_paths
from histogui.gui.library.choosing import choose_slide_folder, choose_slides
from histogui.gui.library.finding import ask_where
from histogui.gui.library.opener import Opener
from histogui.gui.shell.actions import Action
from histogui.gui.state.observable import Value, follow
from histogui.gui.state.session import Notice
from histogui.gui.widgets import caption
from histogui.gui.workbench import Workbench


def plug_in(bench: Workbench) -> None:
    opener, recent = bench.part(Opener), recent_paths(bench)
    bench.session.asked_to_open.listen(opener.open)
    bench.window.dropped.listen(opener.open)
    opener.missing.listen(partial(ask_where, bench))

    def open_slides() -> None:
        if paths := choose_slides(bench, "Open slide"):
            opener.open(paths)

    def open_folder() -> None:
        if folder := choose_slide_folder(bench, "Open a folder"):
            opener.open([folder])

    bench.actions.add(
        "File",
        Action(OPEN_SLIDE, open_slides, ("Ctrl+O",), icon="folder-open", caption="Open"),
        Action("Open a folder of slides or photographs…", open_folder, ("Ctrl+Shift+O",)),
    )
    list_recent(bench, bench.actions.submenu("File", "Open recent"), recent)

    def say_what_next() -> None:
        notice = Notice("No slide is open.", OPEN_SLIDE, open_slides)
        bench.session.notify("no slide", None if bench.session.slide.value else notice)

    follow(say_what_next, bench.session.slide, bench.session.notices)


def list_recent(bench: Workbench, menu: QMenu, recent: Value[list[str]]) -> None:
    """Keep a menu filled with the slides or projects that were opened last."""

    def fill(paths: list[str]) -> None:
        menu.clear()
        menu.setEnabled(bool(paths))
        for path in map(Path, paths):
            menu.addAction(caption(path.name), partial(bench.session.asked_to_open.emit, [path]))
        menu.addSeparator()
        menu.addAction("Clear this list", partial(recent.set, []))

    recent.watch(fill)
