"""Keeping the process small."""

import ctypes
import gc
import platform
import sys

# From glibc's malloc.h.
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8
_OBJECTS_BEFORE_COLLECTING = 20_000


def economise() -> None:
    """Call this before any thread starts, and before python-telegram-bot is imported."""
    # httpx would load its own command line, with rich and pygments.
    sys.modules.setdefault("httpx._main", None)  # type: ignore[arg-type]
    # A batch of updates makes far more than Python's 700 objects, and none of them is garbage yet.
    gc.set_threshold(_OBJECTS_BEFORE_COLLECTING)
    if platform.libc_ver()[0] == "glibc":
        # Left alone, it gives each thread a heap that stays as large as its largest chart or query.
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_ARENA_MAX, 1)
        mallopt(_M_MMAP_THRESHOLD, 2**20)
        mallopt(_M_TRIM_THRESHOLD, 2**21)
