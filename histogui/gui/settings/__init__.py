"""File > Settings: where work is kept, and the cap on results."""

from functools import partial

from PySide6.QtCore import QTimer

from histogui.gui.shell.actions import Action
from histogui.gui.state.observable import derived
from histogui.gui.workbench import Workbench
from histogui.results.trimming import mark_used

_STILL_OPEN_MS = 60_000


def plug_in(bench: Workbench) -> None:
    def ask() -> None:
        from histogui.gui.settings.dialog import SettingsDialog

        SettingsDialog(bench).open()

    bench.actions.add("File", Action("Settings…", ask, ("Ctrl+,",)))
    _spare_what_is_open(bench)


def _spare_what_is_open(bench: Workbench) -> None:
    session = bench.session

    def in_view() -> tuple[str, ...]:
        slide, album = session.slide.value, session.album.value
        return album.fingerprints if album else (slide.info.fingerprint,) if slide else ()

    def mark() -> None:
        bench.background.read(partial(mark_used, slides.value))

    slides = derived(in_view, session.slide, session.album)
    slides.on_change(mark)
    timer = QTimer(bench.window, interval=_STILL_OPEN_MS)
    timer.timeout.connect(mark)
    timer.start()
