"""Where points lie in a file, so that another process can read them itself."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

_HASHED_AT_ONCE = 1 << 16


@dataclass(frozen=True)
class Location:
    """The points from index `first` on, of what `open_points` gave for these arguments."""

    path: Path
    curve: str
    format: str
    section: str | None
    count: int
    validate: bool
    allow_infinity: bool
    first: int = 0

    def skipping(self, points: int) -> "Location":
        """The location of the slice that leaves out the first `points` points."""
        return replace(self, first=self.first + points)


def digest_of(part: range, read: Callable[[range], bytes | memoryview]) -> bytes:
    """The SHA-256 of a range of points, whose bytes `read` gives a short range at a time."""
    digest = hashlib.sha256()
    for first in range(0, len(part), _HASHED_AT_ONCE):
        digest.update(read(part[first : first + _HASHED_AT_ONCE]))
    return digest.digest()
