"""Making a worker give way to the reader."""

import os
import sys

_BELOW_NORMAL_PRIORITY_CLASS = 0x4000
_SLEEP_WHEN_IDLE = {
    "OMP_WAIT_POLICY": "PASSIVE",
    "KMP_BLOCKTIME": "0",
    "OPENBLAS_THREAD_TIMEOUT": "4",
}


def give_way() -> None:
    """Lower this process's priority, and have idle compute threads sleep instead of spinning.

    Call it before torch is imported and before any thread starts: both take it up only then.
    """
    os.environ.update(_SLEEP_WHEN_IDLE)
    if sys.platform == "win32":
        import ctypes

        this_process = ctypes.c_void_p(-1)
        ctypes.windll.kernel32.SetPriorityClass(this_process, _BELOW_NORMAL_PRIORITY_CLASS)
    else:
        os.nice(10)
