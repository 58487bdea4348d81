"""From paths to a slide in the viewer."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from histogui.gui.home import recent_paths
from histogui.gui.library.library import Library
from histogui.gui.review import REVIEW
from histogui.gui.state.session import Notice
from histogui.gui.workbench import Workbench
from histogui.slides import Slide, find_slides, open_slide

_MAX_RECENT = 10


class Opener:
    def __init__(self, bench: Workbench) -> None:
        self._bench, self._library = bench, bench.part(Library)
        self._wish = object()
        """Stands for the latest request, until one of its slides is shown."""

    def open(self, paths: Sequence[Path], then: Callable[[], object] = lambda: None) -> None:
        """List the slides in these files and folders. Show the first that opens; call `then`."""
        if not paths:
            return
        wish = self._wish = object()

        def listed(slide: Slide, entered_mpp: float | None) -> None:
            if self._wish is wish:
                self._wish = object()
                self._show(slide, entered_mpp)
                then()

        def opened(slide: Slide) -> None:
            self._library.add(slide.info, partial(listed, slide))

        def one_by_one(waiting: list[Path]) -> None:
            if waiting:
                work, rest = partial(open_slide, waiting[0]), partial(one_by_one, waiting[1:])
                self._bench.background.read(work, opened, ended=rest)

        self._bench.background.read(partial(find_slides, paths), one_by_one)

    def _show(self, slide: Slide, entered_mpp: float | None) -> None:
        # The slide before is not closed, since a thread may be reading it: its last user frees it.
        session, window, info = self._bench.session, self._bench.window, slide.info
        session.show(slide, entered_mpp)
        if info.planes_note:
            session.notify("planes", Notice(info.planes_note))
        window.page.set(REVIEW)
        window.setWindowTitle(f"{info.name.replace('[*]', '[*][*]')} – HistoGUI")
        recent = recent_paths(self._bench)
        earlier = [path for path in recent.value if path != str(info.path)]
        recent.set([str(info.path), *earlier][:_MAX_RECENT])
