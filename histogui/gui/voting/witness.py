"""Notes what the reader gets to see, a batch at a time."""

from functools import partial
from typing import Literal

from PySide6.QtCore import QObject, QTimer

from histogui.domain.region import Region
from histogui.domain.task import Unit
from histogui.gui.library.library import Library
from histogui.gui.workbench import Workbench
from histogui.project import glimpses
from histogui.project.glimpses import Sight

_BATCH_MS = 2000


class Witness(QObject):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench.window)
        self._background, self._reader = bench.background, bench.part(Library).reader
        self._noted: set[tuple[Sight, Region]] = set()
        self._waiting: list[tuple[Sight, Region]] = []
        self._timer = QTimer(self, singleShot=True, interval=_BATCH_MS)
        self._timer.timeout.connect(self.flush)
        bench.window.closing.listen(lambda _: self.flush())
        bench.session.slide.on_change(self._noted.clear)
        bench.background.read(glimpses.forget_old)

    def saw(self, whose: Literal["model", "others"], slide: str, unit: Unit, place: Region) -> None:
        """Cheap enough to call while painting."""
        if reader := self._reader.value:
            glimpse = Sight(reader.name, slide, unit, whose), place
            if glimpse not in self._noted:
                self._noted.add(glimpse)
                self._waiting.append(glimpse)
                if not self._timer.isActive():
                    self._timer.start()

    def flush(self) -> None:
        """Whatever is written after this call finds the notes on disk."""
        if self._waiting:
            batch, self._waiting = self._waiting, []
            written: list[None] = []

            def keep_unless_written() -> None:
                self._waiting += [] if written else batch

            work = partial(glimpses.record, batch)
            self._background.write(work, written.append, ended=keep_unless_written)
