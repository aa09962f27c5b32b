"""Points that have been found in a file and counted, but not yet decoded."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import ClassVar, Self

from .. import _native
from ..curves import Curve
from ..errors import InputError, RejectedValue, blaming, warn
from ..points import Point, Points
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
    opens_whole: ClassVar[bool] = False
    """Whether all the points should be read, unless the caller asks for just a number of them."""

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

    def prefix(self, size: int) -> Self:
        """The first points."""
        if self.origin.role == _native.Role.lagrange and self.size == self.origin.size:
            raise InputError(
                f"holds a Lagrange basis of size {self.size}, and a prefix of it is not a basis"
            )
        return replace(self, size=size, total=self.size)

    def encode(self, point: Point) -> bytes:
        """A result, as the file has its points."""
        return point.to_bytes(self.encoding, self.compressed)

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


class Infinity(Enum):
    """What it means if a point of a section is infinity."""

    USUAL = auto()
    DOUBTFUL = auto()
    IMPOSSIBLE = auto()


@dataclass(frozen=True, kw_only=True)
class RecordFile(PointFile):
    """Encoded points that begin `stride` bytes apart in `data`, which text is converted to."""

    data: Source
    offset: int = 0
    stride: int
    lines: Sequence[int | None] = ()
    infinity: Infinity = Infinity.USUAL
    refuse_holes: Callable[[int, _native.Bases], None] | None = None
    """Where that depends on the point: a check of the points from some index on."""

    def decode(self, part: range, with_planes: bool, threads: int, report: Report) -> _native.Bases:
        """Raises an InputError that names the file and the point's index in all of it."""
        with blaming(self.source.name):
            bases = self._decode(part, self.validate, threads, report)
            if self.refuse_holes:
                self.refuse_holes(part.start, bases)
            index = None if self.infinity == Infinity.USUAL else _native.first_infinity(bases)
            if index is None:
                return bases
            found = f"point {part.start + index} is infinity"
            if self.infinity == Infinity.IMPOSSIBLE:
                raise InputError(
                    f"{found}, which no point of section {self.section} can be: the file is "
                    "damaged, or has a hole of zeros from a download that did not finish"
                )
        place = f"in section {self.section}" if self.section else "after the generator"
        warn(
            f"{self.source.name}: {found}, which is unusual {place}: the file may have a hole of "
            "zeros"
        )
        return bases

    def sample(self, validate: bool = False) -> _native.Bases:
        """All the points, of a file that has been cut down to a few."""
        return self._decode(range(self.size), validate, 1, None)

    def objection(self, validate: bool = False) -> str | None:
        """Why `sample` refuses them, if it does."""
        try:
            self.sample(validate)
        except InputError as error:
            return str(error.args[0])
        return None

    def _decode(self, part: range, validate: bool, threads: int, report: Report) -> _native.Bases:
        records = self.data.read(self.offset + part.start * self.stride, len(part) * self.stride)
        try:
            return _native.decode_points(
                self.curve.name,
                records,
                stride=self.stride,
                encoding=self.encoding,
                compressed=self.compressed,
                validate=validate,
                threads=threads,
                report=report,
            )
        except RejectedValue as error:
            index = part.start + error._index
            point = subject("point", index, self.lines[index] if self.lines else None)
            raise InputError(
                f"{point} {error._cause} (read as {self.curve.name}, {self.format})"
            ) from None
