"""Where points lie in a file, so that another process can read them itself."""

from dataclasses import dataclass, replace
from pathlib import Path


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
