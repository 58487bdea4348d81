"""What glibc does with freed memory. Other systems' allocators are left as they are."""

import ctypes
import platform

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8


def reuse_freed_memory() -> None:
    """Have glibc keep freed blocks, where it would return each and fault it in again.

    Those page faults are otherwise about 30% of an analysis on the CPU.
    """
    _set(_M_MMAP_THRESHOLD, 32 * 2**20)  # the most that it accepts
    _set(_M_TRIM_THRESHOLD, 256 * 2**20)


def share_among_threads() -> None:
    """One heap, where each of the window's threads would keep the most that it ever needed."""
    _set(_M_ARENA_MAX, 1)


def _set(option: int, value: int) -> None:
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(option, value)
