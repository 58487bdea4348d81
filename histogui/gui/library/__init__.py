"""Opening slides, and the list of those in the project."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog

from histogui.gui.home import OPEN_SLIDE, recent_paths
from histogui.gui.library.opener import Opener
from histogui.gui.library.slide_list import SlideList
from histogui.gui.review import ReviewPage
from histogui.gui.shell.actions import Action
from histogui.gui.widgets import caption, choose_folder
from histogui.gui.workbench import Workbench
from histogui.slides import SUFFIXES


def plug_in(bench: Workbench) -> None:
    opener, recent = bench.part(Opener), recent_paths(bench)
    bench.session.asked_to_open.listen(opener.open)
    bench.window.dropped.listen(opener.open)

    def last_folder() -> str:
        return str(Path(str(recent.value[0])).parent) if recent.value else ""

    def choose_slides() -> None:
        kinds = f"Slides and photographs ({' '.join(f'*{x}' for x in SUFFIXES)});;All files (*)"
        names, _ = QFileDialog.getOpenFileNames(
            bench.window, "Open slide", last_folder(), kinds,
            options=QFileDialog.Option.HideNameFilterDetails,
        )  # fmt: skip
        opener.open([Path(name) for name in names])

    def choose_slide_folder() -> None:
        if folder := choose_folder(bench.window, "Open a folder of slides", last_folder()):
            opener.open([folder])

    bench.actions.add(
        "File",
        Action(OPEN_SLIDE, choose_slides, ("Ctrl+O",), icon="folder-open", caption="Open"),
        Action("Open a folder of slides…", choose_slide_folder, ("Ctrl+Shift+O",)),
    )
    menu = bench.actions.submenu("File", "Open recent")

    def list_recent(paths: list[str]) -> None:
        menu.clear()
        menu.setEnabled(bool(paths))
        for path in (Path(str(path)) for path in paths):
            menu.addAction(caption(path.name), partial(opener.open, [path]))
        menu.addSeparator()
        menu.addAction("Clear this list", partial(recent.set, []))

    recent.watch(list_recent)
    bench.part(ReviewPage).add("left", bench.part(SlideList))
