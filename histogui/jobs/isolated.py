"""Slides that are decoded in a worker, where a decoder's crash is only an unreadable tile."""

import threading
from dataclasses import fields
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, cast

from histogui.domain.arrays import Pixels
from histogui.domain.errors import Cancelled
from histogui.domain.progress import silent
from histogui.jobs.job import Job
from histogui.jobs.worker import Worker, WorkerLost
from histogui.slides import Slide, SlideInfo, UnreadableArea
from histogui.slides.opening import open_source
from histogui.slides.source import Box, Source

_PATIENCE_S = 120
_opened = lru_cache(4)(open_source)


class IsolatedDecoder:
    """For any number of threads, which take turns."""

    def __init__(self) -> None:
        self._worker, self._turn, self._closed = Worker(), threading.Lock(), threading.Event()
        self._fatal: set[tuple[Path, int, Box]] = set()

    def open(self, path: Path) -> Slide:
        info, facts = cast(tuple[SlideInfo, dict[str, Any]], self._run(path, "describe"))
        return Slide(info, Source(**facts, read=partial(self._read, path), close=lambda: None))

    def close(self) -> None:
        self._closed.set()
        self._worker.kill()
        with self._turn:
            self._worker.stop()

    def _read(self, path: Path, level: int, box: Box) -> Pixels:
        if (path, level, box) not in self._fatal:
            try:
                return cast(Pixels, self._run(path, "read", level=level, box=box))
            except WorkerLost:
                self._fatal.add((path, level, box))
        raise UnreadableArea(f"{path} has a part that crashes its decoder; copy it again.")

    def _run(self, path: Path, name: str, **arguments: object) -> object:
        job = Job(f"Reading {path}", f"{__name__}:{name}", {"path": path, **arguments}, _PATIENCE_S)
        with self._turn:
            if self._closed.is_set():
                raise Cancelled
            return self._worker.run(job, silent, self._closed)


def describe(path: Path) -> tuple[SlideInfo, dict[str, object]]:
    """In the worker: all of the slide's `Source` that can travel."""
    _opened.cache_clear()  # the file may have been replaced
    info, source = _opened(path)
    facts = {field.name: getattr(source, field.name) for field in fields(source)}
    return info, {name: fact for name, fact in facts.items() if not callable(fact)}


def read(path: Path, level: int, box: Box) -> Pixels:
    try:
        return _opened(path)[1].read(level, box)
    except MemoryError:
        raise
    except Exception as error:  # as a fault, it would cost the worker
        raise UnreadableArea(f"{path} has a part that cannot be read; copy it again.") from error
