"""The table of docs/performance.md: `python -m tests.benchmarks [SECTION...]`.

It needs the public data sets in HISTOGUI_TEST_DATA. Each section runs in a new process, with a new
HISTOGUI_HOME.
"""

import argparse
import multiprocessing
import os
import sys
import time
import traceback
from concurrent.futures import ProcessPoolExecutor

from histogui.allocator import merge_freed_memory_in_children
from tests.benchmarks.figures import print_rows

SECTIONS = {
    "peers": "speed:against_peers",
    "scaling": "speed:scaling",
    "command": "million:command_line",
    "start": "window:start",
    "viewer": "window:viewer",
    "viewer-200": "window:viewer_at_200",
    "field": "window:analysing",
    "keys": "keys:keys",
}
ON_REQUEST = {
    "slides": "million:assemble_all",
    "whole": "million:whole",
    "voting": "voting:large_project",
}


def main(names):
    print("| what | measured | target |\n|---|---|---|", flush=True)
    merge_freed_memory_in_children()  # some sections do a worker's work themselves
    took, failed = [], False
    for name in names:
        start = time.perf_counter()
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            if error := process.submit(print_rows, (SECTIONS | ON_REQUEST)[name]).exception():
                traceback.print_exception(error)
                failed = True
        took.append(f"{name} {time.perf_counter() - start:.0f} s")
    print(f"\n{', '.join(took)}", file=sys.stderr)
    return int(failed)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    every = f"by default {', '.join(SECTIONS)}; also {', '.join(ON_REQUEST)}"
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=every)
    names = parser.parse_args().sections or list(SECTIONS)
    if unknown := set(names) - set(SECTIONS | ON_REQUEST):
        parser.error(f"there is no section {unknown.pop()}: {every}")
    if not os.environ.get("HISTOGUI_TEST_DATA"):
        parser.error("HISTOGUI_TEST_DATA must name the public data sets")
    sys.exit(main(names))
