"""The log of unexpected errors, and the one sentence that a user gets for any error.

An exception's message may hold a patient's name or a slide's path. So nothing here takes text from
one: an entry is made of the names of classes, modules and functions, and of line numbers.
"""

import logging
import os
import platform
import re
import traceback
from collections.abc import Iterator
from contextlib import closing, suppress
from datetime import datetime
from logging.handlers import RotatingFileHandler
from pathlib import Path

from histogui import __version__, files
from histogui.domain.errors import HistoGUIError, is_out_of_memory, sentence

MAX_BYTES = 2**20
OLDER_KEPT = 3
_FRAMES_KEPT = 60
_DUMPED_FRAME = re.compile(r'^  File ".*?(\w+)\.py", line (\d+) in ([\w<>]+)$', re.MULTILINE)


class Fault(Exception):
    """A bug that was met in another process, from which not every exception can travel."""

    def __init__(self, in_full: str, outline: str) -> None:
        super().__init__(in_full, outline)
        self.outline = outline

    def __str__(self) -> str:
        return str(self.args[0])

    @staticmethod
    def of(error: BaseException) -> Fault:
        return Fault("".join(traceback.format_exception(error)), outline(error))


def path() -> Path:
    return files.home() / "logs" / "histogui.log"


def is_bug(error: BaseException) -> bool:
    return not (isinstance(error, HistoGUIError | OSError) or is_out_of_memory(error))


def explain(error: BaseException) -> str:
    """One sentence for the user. A bug is written to the log, which the sentence then names."""
    if isinstance(error, HistoGUIError | OSError):
        return sentence(error)
    if is_out_of_memory(error):
        return "HistoGUI ran out of memory; close other programs and try again."
    if os.environ.get("HISTOGUI_DEBUG"):
        traceback.print_exception(error)
    _write(f"Unexpected error\n{outline(error)}")
    return (
        "HistoGUI met an unexpected error and could not finish that step; "
        f"if it happens again, send {path()} to your IT support."
    )


def outline(error: BaseException) -> str:
    """A traceback without messages, values or paths."""
    return "\n".join(line for link in _chain(error) for line in _lines(link))


def record_lost_worker(function: str, exit_code: int | None) -> None:
    """`function` is a job's "module:name". With no `exit_code`, the worker was ended as hung."""
    fate = "hung" if exit_code is None else f"ended with code {exit_code:d}"
    _write(f"A worker {fate} in {function}")


def record_crash(dump: str) -> None:
    """Of `faulthandler`'s dump, only each frame's module, line and function are taken."""
    frames = [_frame(*found) for found in reversed(_DUMPED_FRAME.findall(dump))]
    _write("\n".join(["The window crashed in native code", *frames[-_FRAMES_KEPT:]]))


def _chain(error: BaseException | None) -> list[BaseException]:
    """The first cause first."""
    links: list[BaseException] = []
    while error is not None and error not in links:
        links.append(error)
        error = error.__cause__ or error.__context__
    return links[::-1]


def _lines(error: BaseException) -> Iterator[str]:
    if isinstance(error, Fault):
        yield error.outline
        return
    for frame, line in list(traceback.walk_tb(error.__traceback__))[-_FRAMES_KEPT:]:
        yield _frame(frame.f_globals.get("__name__", "?"), line, frame.f_code.co_qualname)
    yield f"{type(error).__module__}.{type(error).__qualname__}".removeprefix("builtins.")


def _frame(module: str, line: int | str, function: str) -> str:
    return f"  {module}, line {line}, in {function}"


def _write(entry: str) -> None:
    # The handler belongs to no logger, so no library's message can reach it. It is closed each
    # time, since Windows cannot rotate a file that another process holds.
    when = datetime.now().astimezone().isoformat(" ", "seconds")
    setting = f"HistoGUI {__version__}, Python {platform.python_version()}, {platform.system()}"
    with suppress(OSError):  # a full disk must not hide the error itself
        path().parent.mkdir(parents=True, exist_ok=True)
        with closing(_Log(path(), "a", MAX_BYTES, OLDER_KEPT, "utf-8")) as log:
            log.emit(logging.makeLogRecord({"msg": f"{when} {setting}: {entry}\n"}))


class _Log(RotatingFileHandler):
    def handleError(self, record: logging.LogRecord) -> None:
        """The default would print a traceback."""
