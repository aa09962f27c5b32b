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
    """Bytes that start as zeros."""

    def __init__(self, size: int) -> None:
        self.size = size
        with _as_memory_error():
            self._mapping = mmap.mmap(-1, max(size, 1), mmap.MAP_PRIVATE)

    def view(self) -> memoryview:
        """All of them, for reading and writing."""
        return memoryview(self._mapping)[: self.size]

    def resize(self, size: int) -> None:
        """Keeps the first bytes. No view of them may be alive."""
        with _as_memory_error():
            self._mapping.resize(max(size, 1))
        self.size = size


def room_for(size: int) -> memoryview:
    """Bytes to fill, of which nothing stays in the process after the last view of them."""
    return memoryview(_native.WipedBytes(size)) if size < _CHEAPER_TO_WIPE else Pages(size).view()


def copy_of(data: memoryview) -> memoryview:
    """The same flat bytes, in such room."""
    copy = room_for(data.nbytes)
    copy[:] = data
    return copy
