"""New, open and recent projects."""

from functools import partial
from pathlib import Path

from histogui import storage
from histogui.gui.home import NEW_PROJECT, OPEN_PROJECT, recent_projects, remember
from histogui.gui.library import list_recent
from histogui.gui.library.library import Library
from histogui.gui.library.opener import Opener
from histogui.gui.library.project_state import project_name
from histogui.gui.paths import choose_folder, choose_new_folder
from histogui.gui.shell.actions import Action
from histogui.gui.state.observable import follow
from histogui.gui.workbench import Workbench
from histogui.project.store import create_project, default_folder


def turn_to(bench: Workbench, folder: Path) -> None:
    bench.part(Library).open(folder, bench.part(Opener).turn_to_project)


def add_switching(bench: Workbench) -> None:
    library, recent, window = bench.part(Library), recent_projects(bench), bench.window
    moved = storage.in_force().moved.get("project")
    beside = moved.parent if moved else Path()

    def new() -> None:
        if folder := choose_new_folder(window, "New project", str(beside / "Project")):
            create = partial(create_project, folder)
            bench.background.write(create, lambda _: turn_to(bench, folder))

    def choose() -> None:
        if folder := choose_folder(window, "Open a project’s folder", str(beside)):
            turn_to(bench, folder)

    def note(folder: Path | None) -> None:
        if folder and folder != default_folder():
            remember(recent, folder)

    def entitle() -> None:
        slide, folder = bench.session.slide.value, library.folder.value
        names = [slide.info.name] if slide else []
        names += [project_name(folder)] if folder and folder != default_folder() else []
        window.setWindowTitle(" – ".join([*names, "HistoGUI"]).replace("[*]", "[*][*]"))

    bench.actions.add(
        "Project",
        Action(NEW_PROJECT, new),
        Action(OPEN_PROJECT, choose),
        Action("Open the default project", lambda: turn_to(bench, default_folder())),
    )
    list_recent(bench, bench.actions.submenu("Project", "Recent projects"), recent)
    library.folder.watch(note)
    follow(entitle, bench.session.slide, library.folder)
