"""Points that have been found in a file and counted, but not yet decoded."""

import time
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace

from .. import _native
from ..curves import Curve
from ..errors import InputError, RejectedValue
from ..points import Points
from ..progress import Report, stage
from .location import Location
from .source import Source


def subject(noun: str, index: int, line: int | None) -> str:
    """How a message names one point or scalar."""
    return f"{noun} {index}" + (f" (line {line})" if line else "")


@dataclass(frozen=True, kw_only=True)
class PointFile(ABC):
    """`encoding` and `compressed` say how the file writes a point, and so a result."""

    source: Source
    curve: Curve
    format: str
    size: int
    encoding: str
    compressed: bool
    section: str | None = None
    validate: bool = True
    role: _native.Role = _native.Role.plain
    witness_begin: int = 0
    """In a proving key, the first value of the witness that multiplies these points."""
    total: int | None = None
    """The size of the whole section, if `size` has been narrowed to a prefix of it."""

    @property
    def origin(self) -> _native.Origin:
        """What the points are."""
        size = self.size if self.total is None else self.total
        section = self.section or ""
        return _native.Origin(self.format, section, self.role, size, 0, self.witness_begin)

    @property
    def location(self) -> Location | None:
        """None unless the points are in a regular file."""
        path, stamp = self.source.path, self.source.stamp
        if path is None or stamp is None:
            return None
        curve = self.curve.name
        return Location(path, stamp, curve, self.format, self.section, self.size, self.validate)

    def read(self, threads: int, part: range | None = None, with_planes: bool = False) -> Points:
        """Decodes and checks the points, or a part of them. Only a table has planes."""
        start = time.perf_counter()
        part = range(self.size) if part is None else part
        with stage("Reading the points") as report:
            bases = self.decode(part, with_planes, threads, report)
        # Whoever reads them again need not repeat the subgroup check.
        location = self.location and replace(self.location, first=part.start, validate=False)
        bases = bases.with_origin(self.origin.skipping(part.start))
        return Points(bases, location, time.perf_counter() - start)

    @abstractmethod
    def decode(self, part: range, with_planes: bool, threads: int, report: Report) -> _native.Bases:
        """Raises an InputError that names the file and the point's index in all of it."""


@dataclass(frozen=True, kw_only=True)
class RecordFile(PointFile):
    """Encoded points that begin `stride` bytes apart in `data`, which text is converted to."""

    data: Source
    offset: int = 0
    stride: int
    lines: Sequence[int | None] = ()

    def decode(self, part: range, with_planes: bool, threads: int, report: Report) -> _native.Bases:
        """Raises an InputError that names the file and the point's index in all of it."""
        records = self.data.read(self.offset + part.start * self.stride, len(part) * self.stride)
        try:
            return _native.decode_points(
                self.curve.name,
                records,
                self.stride,
                self.encoding,
                self.compressed,
                self.validate,
                threads,
                report,
            )
        except RejectedValue as error:
            index = part.start + error._index
            point = subject("point", index, self.lines[index] if self.lines else None)
            raise InputError(
                f"{self.source.name}: {point} {error._cause} (read as {self.curve.name}, "
                f"{self.format})"
            ) from None


@dataclass(frozen=True, kw_only=True)
class TableFile(PointFile):
    """What `optimsm precompute` wrote. Its checksums stand in for the checks on its points."""

    table: _native.TableFile

    @property
    def origin(self) -> _native.Origin:
        """That of the points that the table was made of."""
        return self.table.origin

    def decode(self, part: range, with_planes: bool, threads: int, report: Report) -> _native.Bases:
        """Raises an InputError that names the file and the block that is corrupt."""
        return self.table.load(part.start, part.stop, with_planes, threads, report)
