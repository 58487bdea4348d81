"""Standard output and error, which libraries take for granted."""

import io
import os
import sys


def provide_streams() -> None:
    """Call it first in every process.

    Started from a menu on Windows, a process has no streams. Redirected there, they would have a
    code page that lacks κ and most names.
    """
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:
            setattr(sys, name, open(os.devnull, "w", encoding="utf-8", errors="replace"))  # noqa: SIM115, PTH123
        elif isinstance(stream, io.TextIOWrapper) and not stream.isatty():
            stream.reconfigure(encoding="utf-8", errors=stream.errors)
