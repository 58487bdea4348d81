"""Make the README's picture: the window on the synthetic sample, analysed.

python scripts/screenshot.py docs/window.jpg
"""

import os
import sys
import tempfile
import time
from collections.abc import Callable

from PySide6.QtWidgets import QApplication

from histogui.gui.app import launch
from histogui.gui.gallery.panel import Gallery
from histogui.gui.home import TRY_SAMPLE
from histogui.gui.inspector.panel import Inspector
from histogui.results.area import Status


def wait(until: Callable[[], object], then_s: float = 1.5) -> None:
    end = None
    while end is None or time.monotonic() < end:
        QApplication.processEvents()
        time.sleep(0.01)
        if end is None and until():
            end = time.monotonic() + then_s


def main(path: str) -> None:
    ready: list[object] = []
    bench = launch(ready.append)
    wait(lambda: ready and bench.session.models.value)
    bench.window.showNormal()
    bench.window.resize(1440, 900)
    bench.actions[TRY_SAMPLE].trigger()
    results = bench.session.results
    wait(
        lambda: results.value and Status.NOT_ANALYSED not in dict(results.value.coverage()).values()
    )
    bench.part(Gallery).items.arrange()
    wait(lambda: True)
    bench.part(Gallery).items.step(1)
    wait(lambda: bench.part(Inspector).inspection.explanation.value)
    bench.window.grab().save(path, quality=88)
    bench.window.close()
    bench.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(HISTOGUI_HOME=home, LOGNAME="Reader A")
        application = QApplication([])
        main(sys.argv[1])
