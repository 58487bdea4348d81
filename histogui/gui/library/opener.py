"""From paths to a slide in the viewer."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from histogui.analysis.listed import open_entry
from histogui.domain.errors import HistoGUIError
from histogui.domain.progress import Progress, Report
from histogui.gui.activity import Activities
from histogui.gui.background import nothing
from histogui.gui.home import recent_paths, remember
from histogui.gui.library.library import Library
from histogui.gui.review import REVIEW
from histogui.gui.state.observable import Event
from histogui.gui.state.session import Notice
from histogui.gui.workbench import Workbench
from histogui.project.backups import PROJECT_FILE
from histogui.project.cases import SlideEntry
from histogui.project.store import is_project
from histogui.slides import Slide, SlideInfo, find_slides, open_slide

type Then = Callable[[], object]


class Opener:
    def __init__(self, bench: Workbench) -> None:
        self._bench, self._library = bench, bench.part(Library)
        self._wish = object()
        """Stands for the latest request, whose slide alone may be shown."""
        self.listed = Event[Sequence[SlideInfo]]()
        """Slides that were opened together, once the last of them is listed."""
        self.missing = Event[SlideEntry]()
        self._library.shelf.on_change(self._follow_scale)

    def open(self, paths: Sequence[Path], then: Then = nothing) -> None:
        """Turn to the project among the paths, if there is one, and list the slides in the rest.

        Show the first slide that opens, and call `then`.
        """
        wish = self._wish = object()

        def sorted_out(found: tuple[Path | None, list[Path]]) -> None:
            project, slides = found
            begin = partial(self._open_first, wish, slides, then)
            if project:
                self._library.open(project, begin if slides else self.turn_to_project)
            else:
                begin()

        self._bench.background.read(partial(_sort_out, paths), sorted_out)

    def open_listed(self, entry: SlideEntry, then: Then = nothing) -> None:
        """Show one of the project's slides, or else emit `missing`."""
        wish = self._wish = object()

        def opened(slide: Slide | None) -> None:
            if slide:
                self._list_and_show(wish, slide, then)
            else:
                self.missing.emit(entry)

        self._bench.background.read(partial(open_entry, entry), opened, topic=self)

    def show(self, slide: Slide) -> None:
        """For one that is open already."""
        self._wish = object()
        self._list_and_show(self._wish, slide, nothing)

    def turn_to_project(self) -> None:
        self._bench.window.page.set(REVIEW)

    def _open_first(self, wish: object, paths: list[Path], then: Then) -> None:
        opened: list[Slide] = []

        def go_on() -> None:
            if not opened:
                self._open_first(wish, paths[1:], then)
                return
            self._list_and_show(wish, opened[0], then)
            if paths[1:]:
                self._list_others(opened[0].info, paths[1:])

        if paths:
            self._bench.background.read(partial(open_slide, paths[0]), opened.append, ended=go_on)

    def _list_others(self, first: SlideInfo, paths: list[Path]) -> None:
        report, end = self._bench.part(Activities).watch("Listing the slides")
        project = self._library.folder.value

        def add(found: tuple[list[SlideInfo], list[HistoGUIError]]) -> None:
            infos, failures = [first, *found[0]], found[1]
            if failures:
                more = f" ({len(failures) - 1} more could not be opened.)" if failures[1:] else ""
                self._bench.fail(HistoGUIError(f"{failures[0]}{more}"))
            if project in (None, self._library.folder.value):
                self._library.add(infos, lambda _: self.listed.emit(infos))

        self._bench.background.read(partial(_describe, paths, report), add, ended=end)

    def _list_and_show(self, wish: object, slide: Slide, then: Then) -> None:
        def listed(entered_mpp: float | None) -> None:
            if self._wish is wish:
                self._show(slide, entered_mpp)
                then()

        self._library.add([slide.info], listed)

    def _show(self, slide: Slide, entered_mpp: float | None) -> None:
        # The slide before is not closed, since a thread may be reading it: its last user frees it.
        session, info = self._bench.session, slide.info
        session.show(slide, entered_mpp)
        if info.planes_note:
            session.notify("planes", Notice(info.planes_note))
        self._bench.window.page.set(REVIEW)
        remember(recent_paths(self._bench), info.path)

    def _follow_scale(self) -> None:
        """A preset, an undo or a merge may change the scale of the slide in view."""
        slide = self._bench.session.slide.value
        if slide and (entry := self._library.shelf.value.entry(slide.info.fingerprint)):
            self._bench.session.entered_mpp.set(entry.scale.mpp if entry.scale else None)


def _sort_out(paths: Sequence[Path]) -> tuple[Path | None, list[Path]]:
    named = [path.parent if path.name == PROJECT_FILE else path for path in paths]
    projects = [path for path in named if is_project(path)]
    slides = find_slides(path for path in named if path not in projects)
    return projects[0].absolute() if projects else None, slides


def _describe(paths: list[Path], report: Report) -> tuple[list[SlideInfo], list[HistoGUIError]]:
    infos, failures = [], []
    for done, path in enumerate(paths):
        report(Progress("Listing the slides", done, len(paths)))
        try:
            with open_slide(path) as slide:
                infos.append(slide.info)
        except HistoGUIError as error:
            failures.append(error)
    return infos, failures
