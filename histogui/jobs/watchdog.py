"""Telling a worker that hangs from one that is only slow."""

from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass

LOOK_EVERY_S = 1.0
_LONGEST_GAP_S = 5 * LOOK_EVERY_S
_BUSY_PATIENCE = 12


@dataclass
class Watchdog:
    """For the time since a job's last report.

    A job hangs if it has neither computed nor read anything for `patience_s`, or if it has been
    busy twelve times as long, as in an endless loop. Time that the computer sleeps does not count.
    """

    patience_s: float
    looked_at_s: float
    _effort: Hashable = None
    _idle_s: float = 0
    _silent_s: float = 0

    def finds_hung(self, effort: Hashable, now_s: float) -> bool:
        """`effort` is anything that changes while the job works."""
        passed_s = min(now_s - self.looked_at_s, _LONGEST_GAP_S)
        self._idle_s = self._idle_s + passed_s if effort == self._effort else 0
        self._silent_s += passed_s
        self._effort, self.looked_at_s = effort, now_s
        return self._idle_s > self.patience_s or self._silent_s > _BUSY_PATIENCE * self.patience_s


def effort_of(pid: int) -> Hashable:
    """The processor time and the input and output of a process and its descendants, so far."""
    import psutil  # only a job that falls silent needs it

    spent: list[Hashable] = []
    with suppress(psutil.Error):
        root = psutil.Process(pid)
        for process in (root, *root.children(recursive=True)):
            spent.append(tuple(process.cpu_times()))
            if hasattr(process, "io_counters"):  # not on macOS, nor on every Linux kernel
                spent.append(tuple(process.io_counters()))
    return tuple(spent)
