"""Points that have been found in a file and counted, but not yet decoded."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import ClassVar, Self

from .. import _native
from ..curves import Curve
from ..errors import Gaps, InputError, RejectedValue, blaming, subject
from ..location import Location, digest_of
from ..points import Points
from ..progress import Report, stage
from .column import Column
from .source import Source

POWERS = "tau"
"""The section of a setup's powers of tau, which is its default."""


@dataclass(frozen=True, kw_only=True)
class PointFile(ABC):
    """A section of a file. `encoding` and `compressed` say how it writes a point."""

    source: Source
    curve: Curve
    format: str
    size: int
    encoding: str
    compressed: bool
    section: str | None = None
    validate: bool = True
    allow_infinity: bool = False
    """Whether to accept infinity where it is more likely to be a hole in the file."""
    gaps: Gaps = field(default_factory=dict, hash=False)
    role: _native.Role = _native.Role.plain
    witness_begin: int = 0
    """In a proving key, the first value of the witness that multiplies these points."""
    total: int | None = None
    """The size of the whole section, if `size` has been narrowed to a prefix of it."""
    is_sized_to_fit: bool = False
    """Whether the file has this section in several sizes, of which the count has picked one."""
    opens_whole: ClassVar[bool] = False
    """Whether all the points should be read, unless the caller asks for just a number of them."""

    @property
    def origin(self) -> _native.Origin:
        """Where the points come from, and so which scalars go with them."""
        size = self.size if self.total is None else self.total
        section = self.section or ""
        return _native.Origin(self.format, section, self.role, size, 0, self.witness_begin)

    @property
    def location(self) -> Location | None:
        """Where another process can find the points. None unless they are in a regular file."""
        if (path := self.source.path) is None:
            return None
        choice = self.curve.name, self.format, self.section, self.size
        return Location(path, *choice, self.validate, self.allow_infinity)

    def prefix(self, size: int) -> Self:
        """The same file, narrowed to its first `size` points."""
        if self.origin.role == _native.Role.lagrange and self.size == self.origin.size:
            raise InputError(
                f"holds a Lagrange basis of size {self.size}, and a prefix of it is not a basis"
            )
        return replace(self, size=size, total=self.size)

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
        """The points of that range. An InputError names the file and the index in all of it."""

    @abstractmethod
    def digest(self, part: range) -> bytes | None:
        """A hash of what `decode` reads for that range. None if that includes scalars."""


class Infinity(Enum):
    """What it means if a point of a section is infinity."""

    USUAL = auto()
    DOUBTFUL = auto()  # refused, unless the caller allows it
    IMPOSSIBLE = auto()


@dataclass(frozen=True, kw_only=True)
class RecordFile(PointFile):
    """Encoded points that begin `stride` bytes apart in `data`, which text is converted to."""

    data: Source
    offset: int = 0
    stride: int
    lines: Sequence[int] = ()
    infinity: Infinity = Infinity.USUAL
    refuse_holes: Callable[[int, _native.Bases], None] | None = None
    """A check of the points from some index on, where only some of them may be infinity."""

    @classmethod
    def of_text(
        cls,
        source: Source,
        format: str,
        curve: Curve,
        column: Column,
        data: bytes,
        encoding: str,
        compressed: bool,
    ) -> Self:
        """The points of a column of text, which have been converted to `data`, end to end."""
        stride = _native.point_bytes(curve.name, encoding, compressed)
        return cls(
            source=source,
            curve=curve,
            format=format,
            size=len(data) // stride,
            encoding=encoding,
            compressed=compressed,
            gaps=column.gaps,
            data=Source(source.name, data),
            stride=stride,
            lines=column.lines,
        )

    @property
    def origin(self) -> _native.Origin:
        """The points' origin. A bare array that begins with the generator counts as `tau`."""
        are_powers = self.section is None and self.infinity == Infinity.DOUBTFUL
        return replace(self, section=POWERS).origin if are_powers else super().origin

    def decode(self, part: range, with_planes: bool, threads: int, report: Report) -> _native.Bases:
        """Decodes the range's records, and refuses infinity where it shows a hole of zeros."""
        with blaming(self.source.name):
            bases = self._decode(part, self.validate, threads, report)
            if self.refuse_holes:
                self.refuse_holes(part.start, bases)
            is_doubtful = self.infinity == Infinity.DOUBTFUL
            is_allowed = self.infinity == Infinity.USUAL or (is_doubtful and self.allow_infinity)
            if is_allowed or (index := _native.first_infinity(bases)) is None:
                return bases
            place = f"section {self.section}" if self.section else "powers of tau"
            cause = (
                f"is unusual in {place}: the file may have a hole of zeros. If it is whole, give "
                "--allow-infinity (allow_infinity=True)"
                if is_doubtful
                else f"no point of {place} can be: the file is damaged, or has a hole of zeros "
                "from a download that did not finish"
            )
            raise InputError(f"point {part.start + index} is infinity, which {cause}")

    def digest(self, part: range) -> bytes | None:
        """The SHA-256 of the range's records."""
        if self.stride > _native.point_bytes(self.curve.name, self.encoding, self.compressed):
            return None
        return digest_of(part, self._records)

    def sample(self, validate: bool = False) -> _native.Bases:
        """Decodes a file that has been narrowed to a few points, without looking for holes."""
        return self._decode(range(self.size), validate, 1, None)

    def objection(self, validate: bool = False) -> str | None:
        """The message with which `sample` refuses the points, or None if it takes them."""
        try:
            self.sample(validate)
        except InputError as error:
            return str(error.args[0])
        return None

    def _records(self, part: range) -> memoryview:
        return self.data.read(self.offset + part.start * self.stride, len(part) * self.stride)

    def _decode(self, part: range, validate: bool, threads: int, report: Report) -> _native.Bases:
        try:
            return _native.decode_points(
                self.curve.name,
                self._records(part),
                stride=self.stride,
                encoding=self.encoding,
                compressed=self.compressed,
                validate=validate,
                threads=threads,
                report=report,
            )
        except RejectedValue as error:
            point = subject("point", part.start + error._index, self.lines)
            raise InputError(
                f"{point} {error._cause} (read as {self.curve.name}, {self.format})"
            ) from None
