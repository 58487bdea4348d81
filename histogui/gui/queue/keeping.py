"""The open project's queue, kept in step with its file. No widgets."""

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial
from pathlib import Path

from histogui.analysis.listed import likely_path
from histogui.domain.errors import HistoGUIError
from histogui.gui.library.library import Library
from histogui.gui.queue.entries import Entry, Key, Line, queue_file, read_line, write_line
from histogui.gui.state.observable import Value
from histogui.gui.workbench import Workbench
from histogui.project.cases import SlideEntry
from histogui.results import wording
from histogui.slides import find_slides

QUEUE_PAGE = "Queue"


class SlideQueue:
    """Whatever `line` is set to is saved. A file that cannot be read is left as it is."""

    def __init__(self, bench: Workbench) -> None:
        self._bench, library = bench, bench.part(Library)
        self._project = library.folder
        self._file: Path | None = None
        self._listed: set[str] = set()
        self.line = Value(Line())
        self.line.on_change(self._save)
        library.folder.watch(self._load)
        library.entries.watch(self._follow_list)

    def add(self, paths: Collection[Path]) -> None:
        """Slides, or folders of them, for the model that is chosen now."""
        self._add(partial(find_slides, paths))

    def add_listed(self, entries: Collection[SlideEntry]) -> None:
        self._add(lambda: [likely_path(entry) for entry in entries])

    def pause(self, paused: bool) -> None:
        self.line.set(replace(self.line.value, paused=paused))

    def change(self, keys: Collection[Key], change: Callable[[Entry], Entry]) -> None:
        self.line.set(self.line.value.with_changed(keys, change))

    def forget(self, fingerprints: Collection[str]) -> None:
        line = self.line.value
        self.line.set(line.without({k for k, e in line.entries if e.fingerprint in fingerprints}))

    def _add(self, find: Callable[[], list[Path]]) -> None:
        model, project = self._bench.session.model.value, self._project.value
        if model is None or project is None:
            self._bench.fail(HistoGUIError("The queue needs a project and a model; choose them."))
            return

        def found(paths: list[Path]) -> None:
            if self._project.value == project:
                task = model.card.task
                self.line.set(self.line.value.with_added(Key(path, task.name) for path in paths))
                if self._bench.window.page.value != QUEUE_PAGE:
                    slides = wording.counted(len(paths), "slide")
                    self._bench.window.messages.tell(f"Added {slides} to the queue: {task.title}.")

        self._bench.background.read(find, found)

    def _load(self, project: Path | None) -> None:
        self._file = None
        self.line.set(Line())

        def read(project: Path) -> tuple[Path, Line]:
            return (path := queue_file(project)), read_line(path)

        def loaded(found: tuple[Path, Line]) -> None:
            if self._project.value == project:
                self._file, stored = found
                self.line.set(stored.with_added(key for key, _ in self.line.value.entries))

        if project:  # in the ordered thread, after whatever is still to be saved
            self._bench.background.write(partial(read, project), loaded)

    def _save(self) -> None:
        if self._file:
            self._bench.background.write(partial(write_line, self._file, self.line.value))

    def _follow_list(self, entries: tuple[SlideEntry, ...]) -> None:
        """A slide that leaves the project's list leaves its queue."""
        before, self._listed = self._listed, {entry.fingerprint for entry in entries}
        self.forget(before - self._listed)
