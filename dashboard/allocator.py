"""Makes glibc's allocator give freed memory back. Elsewhere these functions do nothing.

Left alone, it keeps up to eight heaps a core, and in each what was freed there. docs/performance.md has the figures.
"""

import ctypes
import platform
from functools import cache

_M_MMAP_THRESHOLD, _M_ARENA_MAX = -3, -8


@cache
def _glibc() -> ctypes.CDLL | None:
    return ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def tune() -> None:
    """Call before any thread starts."""
    if libc := _glibc():
        libc.mallopt(_M_ARENA_MAX, 2)
        libc.mallopt(_M_MMAP_THRESHOLD, 256 * 1024)


def trim() -> None:
    """Call after work that needed much memory for a moment."""
    if libc := _glibc():
        libc.malloc_trim(0)
