"""Memory for the package's copies of scalars.

What Python's allocator frees stays in the process, with its contents. These pages go back to the
system with the last view of them, and they grow without leaving a copy behind.
"""

import mmap
from collections.abc import Iterator
from contextlib import contextmanager

from . import _native

_CHEAPER_TO_WIPE = 1 << 16
"""Fewer bytes than this take less time to overwrite than to map."""


@contextmanager
def _as_memory_error() -> Iterator[None]:
    try:
        yield
    except (OSError, OverflowError):
        raise MemoryError from None


class Pages:
    """Anonymous memory of at least one byte, which starts as zeros."""

    def __init__(self, size: int) -> None:
        with _as_memory_error():
            self._mapping = mmap.mmap(-1, size, mmap.MAP_PRIVATE)

    def __len__(self) -> int:
        return len(self._mapping)

    def view(self) -> memoryview:
        """A view of all the bytes, for reading and writing."""
        return memoryview(self._mapping)

    def resize(self, size: int) -> None:
        """Changes the size and keeps the first bytes. No view of them may be alive."""
        with _as_memory_error():
            self._mapping.resize(size)


def room_for(size: int) -> memoryview:
    """Bytes to fill, of which nothing stays in the process after the last view of them."""
    return memoryview(_native.WipedBytes(size)) if size < _CHEAPER_TO_WIPE else Pages(size).view()


def copy_of(data: memoryview) -> memoryview:
    """A copy of flat bytes, in memory from `room_for`."""
    copy = room_for(data.nbytes)
    copy[:] = data
    return copy
