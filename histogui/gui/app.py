"""Starting the window, and running it until it closes."""

import builtins
import gc
import os
import signal
import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from histogui.allocator import share_among_threads
from histogui.gui.assembly import FIRST_SCREEN, THE_REST, plug_in
from histogui.gui.failures import catch_strays
from histogui.gui.glimpse import Glimpse
from histogui.gui.home import TRY_SAMPLE
from histogui.gui.single_launch import hand_over, listen
from histogui.gui.workbench import Workbench

_SWITCH_INTERVAL_S = 0.0005
_HURRIED_MS = 400


def run(paths: Sequence[Path], *, sample: bool = False) -> int:
    """Show the window on slides or on the sample, or hand them to the one that is open."""
    application = QApplication.instance() or QApplication(["histogui"])
    application.setApplicationName("HistoGUI")
    if hand_over(paths, sample):
        return 0
    gc.disable()  # until all is imported, which leaves no garbage worth looking for
    tune_process()
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Qt's loop would not notice Ctrl+C

    def begin(bench: Workbench) -> None:
        from histogui.gui.crashes import CrashGuard  # the first screen does without slides

        bench.part(CrashGuard)
        gc.freeze()  # else each full collection stalls the window to go over all that was imported
        gc.enable()
        listen(bench.window, lambda paths, sample: _serve(bench, paths, sample))
        bench.hurried.set(bool(paths))
        QTimer.singleShot(_HURRIED_MS, bench.window, lambda: bench.hurried.set(False))
        if sample:
            _serve(bench, [], sample)

    bench = launch(begin, paths)
    catch_strays(bench.background)
    try:
        return application.exec()
    finally:
        bench.close()


def launch(ready: Callable[[Workbench], object], paths: Sequence[Path] = ()) -> Workbench:
    """Show the first screen; once it is painted, plug in the rest, call `ready`, open `paths`."""
    bench = Workbench()
    plug_in(bench, FIRST_SCREEN)
    glimpse = Glimpse(bench, paths[0]) if len(paths) == 1 else None

    def finish() -> None:
        plug_in(bench, THE_REST)
        ready(bench)
        if glimpse and glimpse.slide:
            from histogui.gui.library.opener import Opener

            bench.part(Opener).show(glimpse.slide)
            glimpse.slide = None
            bench.background.failed.listen(lambda _: bench.window.turn_page())
        else:
            bench.window.turn_page()
            _serve(bench, paths, sample=False)

    go_on = partial(glimpse.load, finish) if glimpse else finish
    bench.window.painted.on_change(lambda: bench.background.post(go_on))
    bench.window.show()
    return bench


def tune_process() -> None:
    # Each call into Qt gives up the interpreter's lock; by default a busy thread keeps it for 5 ms.
    sys.setswitchinterval(_SWITCH_INTERVAL_S)
    share_among_threads()
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")  # else NumPy's threads spin as it loads
    # PySide reads the source of every module that is imported, for a `__feature__` unused here.
    builtins.__import__ = getattr(builtins, "__orig_import__", builtins.__import__)


def _serve(bench: Workbench, paths: Sequence[Path], sample: bool) -> None:
    if sample:
        bench.actions[TRY_SAMPLE].trigger()
    elif paths:
        bench.session.asked_to_open.emit(paths)
