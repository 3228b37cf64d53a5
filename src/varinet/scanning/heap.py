"""Keeping freed memory from one modulator to the next."""

import ctypes
import platform
from collections.abc import Iterator
from contextlib import contextmanager

TRIM_THRESHOLD, MMAP_THRESHOLD = -1, -3  # the options of mallopt(3)
LARGEST_ARRAY = 32 << 20  # bytes that glibc will serve from its heap
KEPT = 1 << 30


@contextmanager
def reusing_memory() -> Iterator[None]:
    """glibc hands a scan's matrices back to the system, and mapping them anew adds a third to the next."""
    if platform.libc_ver()[0] != "glibc":
        yield
        return
    mallopt = ctypes.CDLL(None).mallopt
    mallopt(MMAP_THRESHOLD, LARGEST_ARRAY)
    mallopt(TRIM_THRESHOLD, KEPT)
    try:
        yield
    finally:
        mallopt(TRIM_THRESHOLD, 2 * LARGEST_ARRAY)  # both are now where glibc itself would raise them to
