"""What glibc does with freed memory. Other systems' allocators are left as they are."""

import ctypes
import os
import platform

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8


def reuse_freed_memory() -> None:
    """Have glibc keep freed blocks, where it would return each and fault it in again.

    Those page faults are otherwise about 30% of an analysis on the CPU.
    """
    _call("mallopt", _M_MMAP_THRESHOLD, 32 * 2**20)  # the most that it accepts
    _call("mallopt", _M_TRIM_THRESHOLD, 256 * 2**20)


def merge_freed_memory_in_children() -> None:
    """Have the processes that start from now on keep no small blocks aside for reuse.

    Those lie between freed tensors and keep them from merging, so that over a million nuclei a
    worker would grow by 700 MB of holes. glibc reads this only as a process starts.
    """
    os.environ.setdefault("GLIBC_TUNABLES", "glibc.malloc.tcache_count=0:glibc.malloc.mxfast=0")


def return_freed_memory() -> None:
    """Give the system the holes among the blocks in use."""
    _call("malloc_trim", 0)


def share_among_threads() -> None:
    """One heap, where each of the window's threads would keep the most that it ever needed."""
    _call("mallopt", _M_ARENA_MAX, 1)
    _call("mallopt", _M_MMAP_THRESHOLD, 4 * 2**20)  # a column of a million rows leaves no hole
    _call("mallopt", _M_TRIM_THRESHOLD, 16 * 2**20)


def _call(function: str, *arguments: int) -> None:
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None)[function](*arguments)
