"""The `text` format: a value a line, or a JSON array."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice

from .. import _native, scalars
from ..curves import Curve, find_curve
from ..errors import InputError, warn
from ..points import Point
from . import halo2, numerals, rows
from .column import Column, values
from .entry import Format, PointFormat, ScalarFormat
from .point_file import RecordFile
from .source import Source

_INFINITY = re.compile(r"(?:(?:infinity|inf|null)\b,?)+", re.IGNORECASE)


class _Text(Format):
    name = "text"
    is_binary = False
    takes_any_text = True
    is_written = True

    def claims(self, source: Source) -> bool:
        """Any text."""
        return rows.is_text(source)


@contextmanager
def _doubting(source: Source) -> Iterator[rows.Doubts]:
    """Each doubt becomes a warning, or follows the error that it may explain."""
    doubts: rows.Doubts = {}
    try:
        yield doubts
    except InputError as error:
        also = "".join(f". Also, {place} {cause}" for cause, place in doubts.items())
        raise InputError(f"{error}{also}") from None
    for cause, place in doubts.items():
        warn(f"{source.name}: {place} {cause}")


class Scalars(_Text, ScalarFormat):
    """Decimal or hex."""

    def read(self, source: Source, curve: Curve, reduce: bool) -> scalars.Scalars:
        """One column of them."""
        width, data = curve.scalar_bytes, bytearray()
        with _doubting(source) as doubts:
            column = Column("scalar", values(source, doubts, widest=1))
            several, rest = divmod(numerals.hex_digits("\n".join(column.texts[:2])), 2 * width)
            if several > 1 and not rest:
                advice = "if so, say be or le with --scalars-format (format=)"
                doubts[f"may be {several} scalars in one hex string: {advice}"] = column.name(0)
            for index, value in enumerate(numerals.parse(column.texts, width, column.name, doubts)):
                if not (reduce or 0 <= value < curve.r):
                    cause = (
                        "negative" if value < 0 else f"not below the group order r of {curve.name}"
                    )
                    raise InputError(f"{column.name(index)} is {cause}")
                data += (value % curve.r).to_bytes(width, "little")
        return scalars.decode(curve, data, width)

    def encode(self, scalars: scalars.Scalars, curve: Curve) -> bytes:
        """In hex."""
        return "".join(f"{value:#x}\n" for value in scalars).encode()


def _integers(point: Point) -> list[int | None]:
    return [n for each in (point.x, point.y) for n in (each if isinstance(each, tuple) else [each])]


class _TextFile(RecordFile):
    def encode(self, point: Point) -> bytes:
        if self.encoding == "xy":
            numbers = [0] * 2 * self.curve.degree if point.is_infinity else _integers(point)
            return ",".join(map(str, numbers)).encode() + b"\n"
        return point.to_bytes(self.format, self.compressed)


class Points(_Text, PointFormat):
    """Hex strings in the curve's customary encoding, or pairs of coordinates."""

    def doubt(self, source: Source, curve: Curve) -> str | None:
        """serde writes halo2curves's points to JSON as such strings."""
        warning = halo2.lookalike(curve)
        first = Column("point", islice(_rows(source, {}, curve), 1)).texts if warning else []
        return warning if 2 * curve.coordinate_bytes in map(numerals.hex_digits, first) else None

    def open(
        self, source: Source, curve: Curve, section: str | None, count: int | None
    ) -> RecordFile:
        """Parses no more lines than it needs. Most of them say which kind all must be."""
        stride = wide = _native.point_bytes(curve.name, curve.encoding, False)
        narrow = _native.point_bytes(curve.name, curve.encoding, True)
        with _doubting(source) as doubts:
            column = Column("point", islice(_rows(source, doubts, curve), count))
            digits = list(map(numerals.hex_digits, column.texts))
            if 2 * digits.count(0) < len(digits):
                stride = wide if digits[0] == 2 * wide else narrow
                encoding, data = curve.encoding, column.from_hex(stride)
            else:
                encoding, data = "xy", _from_pairs(column, curve)
        return _TextFile(
            source=source,
            curve=curve,
            format=self.name,
            size=len(column.lines),
            encoding=encoding,
            compressed=stride < wide,
            data=Source(source.name, data),
            stride=stride,
            lines=column.lines,
        )

    def encode(self, points: _native.Bases, compressed: bool) -> bytes:
        """A hex string a line."""
        data = points.encode(find_curve(points.curve).encoding, compressed)
        return data.hex("\n", len(data) // len(points)).encode() + b"\n"


def _rows(source: Source, doubts: rows.Doubts, curve: Curve) -> Iterator[rows.Row]:
    return values(source, doubts, widest=3 * curve.degree, with_pairs=curve.degree == 2)


def _from_pairs(column: Column, curve: Curve) -> bytes:
    """x, y, and as snarkjs has it a z of 1, or 0 at infinity. In G2 each is c0, then c1."""
    name, degree, fields, data = column.name, curve.degree, [], bytearray()
    size, width = curve.coordinate_bytes // degree, 3 * degree
    zero, one = [0] * degree, [1, 0][:degree]
    for index, text in enumerate(column.texts):
        given = ["0x0"] * 2 * degree if _INFINITY.fullmatch(text) else text.split(",")
        if len(given) not in (2 * degree, width):
            wanted = "x and y" if degree == 1 else "c0 and c1 of x and of y"
            raise InputError(f"{name(index)} has {len(given)} fields, where {wanted} should be")
        fields += [*given, *map(hex, one)][:width]

    def field_name(i: int) -> str:
        return f"{'xyz'[i % width // degree]} of {name(i // width)}"

    # A coordinate that was rounded needs no warning, as its point is off the curve.
    numbers = numerals.parse(fields, size, field_name, {})
    for index, first in enumerate(range(0, len(numbers), width)):
        x, y, z = (numbers[at : at + degree] for at in range(first, first + width, degree))
        if z != one and (x, y, z) != (zero, one, zero):
            raise InputError(f"{name(index)} has {width} fields, but does not end in a z of 1")
        if not all(0 <= value < curve.p for value in x + y):
            raise InputError(f"{name(index)} has a coordinate outside the field of {curve.name}")
        data += b"".join((value * z[0]).to_bytes(size) for value in x[::-1] + y[::-1])
    return bytes(data)
