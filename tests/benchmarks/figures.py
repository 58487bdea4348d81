"""A row of the table, and the means of measuring one."""

import os
import pkgutil
import tempfile
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import psutil


@dataclass(frozen=True)
class Figure:
    what: str
    measured: str
    target: str = ""
    met: bool = True

    def row(self):
        target = self.target + ("" if self.met else " **missed**")
        return f"| {self.what} | {self.measured} | {target} |"


def print_rows(section):
    """Of the figures that "module:function" yields, in a new home."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        os.environ["HISTOGUI_HOME"] = home
        for figure in pkgutil.resolve_name(f"tests.benchmarks.{section}")():
            print(figure.row(), flush=True)


def under(what, value, limit, unit, detail=""):
    return Figure(what, f"{_short(value)} {unit}{detail}", f"under {limit:,} {unit}", value < limit)


def ratio(what, value, detail, *, least=0, most=float("inf")):
    target = f"at least {least}" if least else f"at most {most}"
    return Figure(what, f"{_short(value)} times ({detail})", target, least <= value <= most)


def _short(value):
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


@contextmanager
def peak_mb(process, with_children=True):
    """Yields a function that gives the most resident memory that was seen, ten looks a second."""
    sizes, over = [0], threading.Event()

    def look():
        while not over.wait(0.1):
            with suppress(psutil.Error):
                children = process.children(recursive=True) if with_children else []
                sizes.append(sum(each.memory_info().rss for each in (process, *children)))

    thread = threading.Thread(target=look)
    thread.start()
    try:
        yield lambda: max(sizes) / 1e6
    finally:
        over.set()
        thread.join()
