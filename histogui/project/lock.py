"""One writer per project. The system holds the lock, so a crash releases it."""

import getpass
import socket
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from histogui.domain.errors import HistoGUIError

# Two, because Windows lets nobody else read a locked file.
FILES = _LOCK, _HOLDER = "lock", "lock-holder.txt"


class ProjectInUse(HistoGUIError):
    """Another program has the project open for writing; the message says whose."""


def login_name() -> str:
    try:
        return getpass.getuser()
    except OSError, KeyError:
        return "Reader"


def acquire(folder: Path) -> BaseFileLock:
    lock = FileLock(folder / _LOCK, thread_local=False)
    holder = folder / _HOLDER
    try:
        lock.acquire(blocking=False)
    except Timeout:
        who = "someone else"
        with suppress(OSError):
            who = holder.read_text("utf-8", "replace") or who
        raise ProjectInUse(
            f"{folder} is in use by {who}; close it there, or work in a project of your own "
            "and merge."
        ) from None
    with suppress(OSError):  # A full disk must not keep anyone from looking at their work.
        holder.unlink(missing_ok=True)
        holder.write_text(
            f"{login_name()} on {socket.gethostname()} since {datetime.now():%Y-%m-%d %H:%M}",
            "utf-8",
        )
    return lock
