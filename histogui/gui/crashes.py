"""Surviving a damaged slide that crashes its decoder.

The window decodes slides in its own threads, since that is quickest. Should that ever crash it,
the next start says so, and the slides that were open are from then on decoded in a worker.
"""

import faulthandler
import hashlib
import threading
from collections import Counter
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from weakref import WeakKeyDictionary

from histogui import files, log
from histogui.gui.workbench import Workbench
from histogui.jobs.isolated import IsolatedDecoder
from histogui.slides import Slide, opening

_SUSPECTS_KEPT = 200


class CrashGuard:
    """One per process. Its files hold hashes, which name no slide."""

    def __init__(self, bench: Workbench) -> None:
        self._messages, self._post = bench.window.messages, bench.background.post
        self._folder = files.home() / "crashes-1"
        self._decoder, self._cleanup = IsolatedDecoder(), ExitStack()
        self._lock = threading.Lock()
        self._suspects: list[str] | None = None
        self._told: set[str] = set()
        self._opening: Counter[str] = Counter()
        self._open: WeakKeyDictionary[Slide, set[str]] = WeakKeyDictionary()
        opening.open_through(self._open_slide)
        bench.background.read(self._known_suspects)
        bench.window.closing.listen(lambda _: self._decoder.close())
        bench.closed.listen(lambda _: self._close())

    def _open_slide(self, path: Path) -> Slide:
        key = _key(path)
        if key in self._known_suspects():
            news = (
                f"{path.name} was open when HistoGUI crashed, so it is read in a safer, slower "
                "way; a part that cannot be read is grey."
            )
            if key not in self._told:
                self._told.add(key)
                self._post(partial(self._messages.tell, news))
            return self._decoder.open(path)
        with self._lock:
            self._opening[key] += 1
            self._note_open_slides()
        try:
            slide = opening.open_here(path)
            keys = {key, _key(slide.info.path)}  # a DICOM slide is listed by its folder
            with self._lock:
                self._open[slide] = keys
                self._note_open_slides()
            return slide
        finally:
            with self._lock:
                self._opening -= Counter([key])

    def _note_open_slides(self) -> None:
        with suppress(OSError):  # a full disk must not keep anyone from looking at a slide
            keys = set(self._opening).union(*self._open.values())
            (self._folder / "open.txt").write_text("\n".join(keys), "ascii")

    def _known_suspects(self) -> list[str]:
        with self._lock:
            if self._suspects is None:
                self._suspects = self._text("suspects.txt").split()
                if dump := self._text("dump.txt"):
                    self._suspects += self._text("open.txt").split()
                    self._own_up(dump)
                with suppress(OSError):
                    self._start_watching(self._suspects[-_SUSPECTS_KEPT:])
            return self._suspects

    def _own_up(self, dump: str) -> None:
        log.record_crash(dump)
        words = (
            "HistoGUI crashed last time, perhaps on a damaged slide. Every vote that it had shown "
            "as saved is kept, and the slides that were open will be read in a safer way."
        )
        self._post(partial(self._messages.warn, words))

    def _start_watching(self, suspects: list[str]) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        if suspects:
            with files.written_whole(self._folder / "suspects.txt") as draft:
                draft.write_text("\n".join(suspects), "utf-8")
        (self._folder / "open.txt").unlink(missing_ok=True)
        dump = self._cleanup.enter_context((self._folder / "dump.txt").open("wb"))
        faulthandler.enable(dump, all_threads=False)
        self._cleanup.callback(dump.truncate, 0)  # Windows also dumps faults that were handled
        self._cleanup.callback(faulthandler.disable)

    def _text(self, name: str) -> str:
        with suppress(OSError):
            return (self._folder / name).read_text("utf-8", "replace")
        return ""

    def _close(self) -> None:
        self._decoder.close()
        self._cleanup.close()


def _key(path: Path) -> str:
    """A fresh copy of a slide has another, and so is trusted again."""
    try:
        status = path.stat()
    except OSError:
        return ""
    return hashlib.sha256(
        repr((str(path), status.st_size, status.st_mtime_ns)).encode()
    ).hexdigest()
