"""Memory for the package's copies of scalars.

What Python's allocator frees stays in the process, with its contents. These pages go back to the
system with the last view of them, and they grow without leaving a copy behind.
"""

import mmap
from collections.abc import Iterator
from contextlib import contextmanager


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


def copy_of(data: memoryview) -> memoryview:
    """The same flat bytes, on pages of their own."""
    copy = Pages(data.nbytes).view()
    copy[:] = data
    return copy
