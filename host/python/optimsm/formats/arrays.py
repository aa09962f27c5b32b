"""Base classes for the formats that are one array, with or without a count before it."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal, NamedTuple

from .. import scalars
from ..curves import Curve
from ..errors import InputError
from ..scalars import Scalars
from .entry import Format, ScalarFormat, check_limit
from .layouts import POWERS_G2, BinaryFormat, Layout, Section, integer_at
from .point_file import POWERS
from .source import Source


class Count(NamedTuple):
    """The integer before a vector's values."""

    width: int
    order: Literal["little", "big"]

    def at(self, source: Source, offset: int = 0) -> int:
        """The count that the file has at that offset."""
        return integer_at(source, offset, self.width, self.order)

    def skip(self, source: Source, offset: int, stride: int) -> int:
        """The end of the vector at that offset, whose values are `stride` bytes apart."""
        return offset + self.width + self.at(source, offset) * stride


class Counted(Format):
    """A format that begins with its count."""

    count: Count

    def header(self, count: int) -> bytes:
        """The bytes of the count."""
        if count >> 8 * self.count.width:
            raise InputError(f"the {self.name} format cannot count {count} values")
        return count.to_bytes(self.count.width, self.count.order)

    def lone(self, what: str) -> str:
        """The complaint about a file that is one value, as a result is."""
        return f"has the length of one of the {what}, without {self.name}'s count before it"


def uneven(source: Source, stride: int, what: str, noun: str) -> str:
    """The complaint about a file that is no whole number of records."""
    return (
        f"a length of {source.size} bytes is not a whole number of {stride}-byte {what}: "
        f"{noun} {source.size // stride} is cut short, or there are bytes to spare"
    )


class BarePoints(BinaryFormat):
    """Points end to end."""

    def layouts(self, source: Source, curve: Curve) -> Iterator[Layout]:
        """A layout for uncompressed points and one for compressed, if the format has both."""
        for compressed, stride in self.strides(curve):
            size = -(-source.size // stride)
            complaint = uneven(source, stride, f"{curve.name} points", "point")
            sections: dict[str | None, Section] = {None: Section(0, size)}
            yield Layout(curve, self.encoding, compressed, sections, size * stride, complaint)


class PointVector(Counted, BinaryFormat):
    """A count, then points."""

    def layouts(self, source: Source, curve: Curve) -> Iterator[Layout]:
        """A layout for uncompressed points and one for compressed, if the format has both."""
        is_lone = any(source.size == stride for _, stride in self.strides(curve))
        complaint = self.lone(f"{curve.name} points") if is_lone else None
        sections: dict[str | None, Section] = {
            None: Section(self.count.width, self.count.at(source))
        }
        for compressed, stride in self.strides(curve):
            length = self.count.skip(source, 0, stride)
            yield Layout(curve, self.encoding, compressed, sections, length, complaint)


def as_setup(vector: Layout, in_g2: Section, length: int) -> Layout:
    """The layout of a file that begins with its vector of powers of tau."""
    sections: dict[str | None, Section] = {POWERS: vector.sections[None], POWERS_G2: in_g2}
    return replace(vector, sections=sections, length=length)


class BareScalars(ScalarFormat):
    """Scalars end to end."""

    big_endian: bool

    def start(self, source: Source, curve: Curve) -> int:
        """Where the scalars begin. Refuses a file that does not end where they do."""
        if source.size % curve.scalar_bytes:
            raise InputError(uneven(source, curve.scalar_bytes, "scalars", "scalar"))
        return 0

    def fits(self, source: Source, curve: Curve) -> bool:
        """Whether the file ends where its scalars do."""
        try:
            self.start(source, curve)
        except InputError:
            return False
        return True

    def read(self, source: Source, curve: Curve, reduce: bool) -> Scalars:
        """Decodes and checks all the scalars."""
        start, width = self.start(source, curve), curve.scalar_bytes
        check_limit((source.size - start) // width, "scalars")
        values = source.read(start, source.size)
        return scalars.decode(curve, values, width, big_endian=self.big_endian, reduce=reduce)

    def encode(self, scalars: Scalars, curve: Curve) -> bytes:
        """The scalars end to end, in the format's byte order."""
        import numpy as np

        rows = np.asarray(scalars).view(np.uint8)[:, : curve.scalar_bytes]
        return (rows[:, ::-1] if self.big_endian else rows).tobytes()


class ScalarVector(Counted, BareScalars):
    """A count, then scalars."""

    shows_width = True
    offset = 0
    """Where the count begins."""

    def start(self, source: Source, curve: Curve) -> int:
        """The end of the count. Refuses a file that has another number of scalars."""
        length = self.count.skip(source, self.offset, curve.scalar_bytes)
        if source.size == length:
            return self.offset + self.count.width
        if source.size == curve.scalar_bytes:
            raise InputError(self.lone(f"{curve.name} scalars"))
        # The count is not shown: in a file of bare scalars it is a part of the first.
        held = max(source.size - self.offset - self.count.width, 0) // curve.scalar_bytes
        short = source.size < length
        raise InputError(
            f"its {source.size} bytes have room for {held} {curve.name} scalars, and its "
            f"{self.name} header counts "
            + ("more: it is cut short, or in another format" if short else "another number")
        )
