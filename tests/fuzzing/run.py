"""`python -m tests.fuzzing.run CASES [TARGET...]`: spoilt files, under caps on memory and time.

A reader may return, or refuse in a sentence. Anything else is printed with its seed, and makes the
exit code 1. The caps need Linux.
"""

import faulthandler
import os
import random
import resource
import signal
import sys
import tempfile
import traceback
import warnings
from collections import Counter
from pathlib import Path

import psutil

from histogui import log
from histogui.domain.errors import HistoGUIError, is_out_of_memory
from tests.fuzzing.targets import TARGETS

EXTRA_BYTES = 2 * 2**30
PROCESSOR_S = 10


class TooSlow(BaseException):
    """Not an `Exception`, which a reader might take for damage."""


def _interrupt(*_):
    raise TooSlow


def outcome(read, path):
    signal.setitimer(signal.ITIMER_PROF, PROCESSOR_S)
    faulthandler.dump_traceback_later(20 * PROCESSOR_S, exit=True)  # stuck in native code
    try:
        read(path)
    except (HistoGUIError, OSError) as error:
        starved = error.__cause__ is not None and is_out_of_memory(error.__cause__)
        return error if starved else "refused"
    except (Exception, TooSlow) as error:
        return error
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
    return "read"


def fuzz(name, cases, folder):
    """Returns how many distinct faults were found."""
    os.environ["HISTOGUI_HOME"] = str(folder / "home")
    path, spoil, read = TARGETS[name](folder)
    sound, tally, faults = path.read_bytes(), Counter(), set()
    read(path)
    for seed in range(cases):
        path.write_bytes(spoil(random.Random(seed), sound))
        found = outcome(read, path)
        tally[found if isinstance(found, str) else "faults"] += 1
        if not isinstance(found, str) and log.outline(found) not in faults:
            faults.add(log.outline(found))
            print(f"{name}, seed {seed}:", *traceback.format_exception(found, limit=-4), sep="\n")
    print(name, dict(tally), flush=True)
    return len(faults)


def main(cases, *names):
    faulthandler.enable()
    warnings.filterwarnings("error", module=r"histogui\.")
    signal.signal(signal.SIGPROF, _interrupt)
    cap = psutil.Process().memory_info().vms + EXTRA_BYTES
    resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
    faults = 0
    for name in names or TARGETS:
        with tempfile.TemporaryDirectory() as folder:
            faults += fuzz(name, int(cases), Path(folder))
    sys.exit(bool(faults))


if __name__ == "__main__":
    main(*sys.argv[1:])
