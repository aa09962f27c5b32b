"""The `text` format: a value a line, or a JSON array."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice, tee

from .. import _native, scalars
from ..curves import Curve, find_curve
from ..errors import InputError, RejectedValue, warn
from ..points import Point
from . import halo2, lines, numerals, rows
from .entry import Format, PointFormat, ScalarFormat
from .point_file import RecordFile, subject
from .rows import Doubts, Row
from .source import Source

_HEX = re.compile(r"(?:0[xX])?([0-9a-fA-F]+)")
_PAIRS = "xy"


class _Text(Format):
    name = "text"
    is_binary = False
    takes_any_text = True
    is_written = True

    def claims(self, source: Source) -> bool:
        """Any text."""
        return rows.is_text(source)


def _warn(source: Source, doubts: Doubts) -> None:
    for cause, place in doubts.items():
        warn(f"{source.name}: {place} {cause}")


class Scalars(_Text, ScalarFormat):
    """Decimal or hex."""

    def read(self, source: Source, curve: Curve, reduce: bool) -> scalars.Scalars:
        """One column of them."""
        doubts: Doubts = {}
        fields: list[str] = []
        places: list[int | None] = []
        width = curve.scalar_bytes

        def name(index: int) -> str:
            return subject("scalar", index, places[index])

        for index, row in enumerate(lines.values(source, doubts, columns=1)):
            places.append(row.line)
            if len(row.fields) != 1:
                numerals.parse(row.fields, 0, lambda _: name(index), {})  # noqa: B023
                raise InputError(
                    f"{name(index)} has {len(row.fields)} fields, which may be columns or "
                    "groups of digits: write one value a line, without separators"
                )
            fields += row.fields
        several, rest = divmod(_digits(fields), 2 * width)
        if several > 1 and not rest:
            cause = (
                f"may be {several} scalars in one hex string, as a blob is: if so, say be or le "
                "with --scalars-format (format=)"
            )
            if len(fields[0]) > numerals.MAX_DIGITS or not (reduce or int(fields[0], 16) < curve.r):
                raise InputError(f"{name(0)} {cause}")
            doubts[cause] = name(0)
        data = bytearray()
        for index, value in enumerate(numerals.parse(fields, width, name, doubts)):
            if value < 0 and not reduce:
                raise InputError(f"{name(index)} is negative")
            data += (value % curve.r if reduce else min(value, curve.r)).to_bytes(width, "little")
        try:
            values = scalars.decode(curve, data, width)
        except RejectedValue as error:
            raise InputError(f"{name(error._index)} {error._cause} of {curve.name}") from None
        _warn(source, doubts)
        return values

    def encode(self, scalars: scalars.Scalars, curve: Curve) -> bytes:
        """In hex."""
        return "".join(f"{value:#x}\n" for value in scalars).encode()


def _digits(fields: list[str]) -> int:
    """How many they have if they are one hex string, and else 0."""
    match = _HEX.fullmatch(fields[0]) if len(fields) == 1 else None
    return len(match[1]) if match else 0


@dataclass(frozen=True, kw_only=True)
class _TextFile(RecordFile):
    def encode(self, point: Point) -> bytes:
        if self.encoding == _PAIRS:
            return f"{point.x or 0},{point.y or 0}\n".encode()
        return point.to_bytes(self.format, self.compressed)


class Points(_Text, PointFormat):
    """Hex strings in the curve's customary encoding, or pairs of coordinates."""

    def doubt(self, source: Source, curve: Curve) -> str | None:
        """serde writes halo2curves's points to JSON as such strings."""
        warning = halo2.lookalike(curve)
        first = next(lines.values(source, {}, columns=3), None) if warning else None
        return warning if first and _digits(first.fields) == 2 * curve.coordinate_bytes else None

    def open(
        self, source: Source, curve: Curve, section: str | None, count: int | None
    ) -> RecordFile:
        """Parses no more lines than it needs."""
        doubts: Doubts = {}
        found, ahead = tee(islice(lines.values(source, doubts, columns=3), count))
        wide = _native.point_bytes(curve.name, curve.encoding, False)
        first = next((row for row in ahead if not _is_infinity(row)), None)
        del ahead  # which would keep every row
        is_short_pair = first and "".join(first.fields).isdigit() and _digits(first.fields) % wide
        if first and len(first.fields) == 1 and not is_short_pair:
            encoding, stride = (
                curve.encoding,
                wide if _digits(first.fields) == 2 * wide else wide // 2,
            )
            listed = list(found)
            data, places = from_hex(listed, stride), [row.line for row in listed]
        else:
            encoding, stride = _PAIRS, wide
            data, places = _from_pairs(found, curve)
        _warn(source, doubts)
        return _TextFile(
            source=source,
            curve=curve,
            format=self.name,
            size=len(places),
            encoding=encoding,
            compressed=stride < wide,
            data=Source(source.name, data),
            stride=stride,
            lines=places,
        )

    def encode(self, points: _native.Bases, compressed: bool) -> bytes:
        """A hex string a line."""
        data = points.encode(find_curve(points.curve).encoding, compressed)
        return data.hex("\n", len(data) // len(points)).encode() + b"\n"


def from_hex(listed: list[Row], size: int, noun: str = "point") -> bytes:
    """The bytes that the rows spell, `size` of them each."""
    for index, row in enumerate(listed):
        if (digits := _digits(row.fields)) != 2 * size:
            name = subject(noun, index, row.line)
            if digits:
                raise InputError(f"{name} has {digits} hex digits, not {2 * size}")
            raise InputError(f"{name} is not one string of {2 * size} hex digits")
    return bytes.fromhex("".join(row.fields[0][-2 * size :] for row in listed))


def _is_infinity(row: Row) -> bool:
    return bool(row.fields) and all(field.lower() in lines.INFINITY for field in row.fields)


def _from_pairs(found: Iterable[Row], curve: Curve) -> tuple[bytes, list[int | None]]:
    """x, y, and as snarkjs has it a z of 1, or 0 at infinity. Also gives each point's line."""
    places: list[int | None] = []

    def name(index: int) -> str:
        return subject("point", index, places[index])

    fields = []
    for index, row in enumerate(found):
        places.append(row.line)
        given = ["0x0", "0x0"] if _is_infinity(row) else row.fields
        if len(given) not in (2, 3):
            raise InputError(f"{name(index)} has {len(given)} fields, where x and y should be")
        fields += [*given, "0x1"][:3]
    size = curve.coordinate_bytes
    # A coordinate that was rounded needs no warning, as its point is off the curve.
    values = numerals.parse(fields, size, lambda i: f"{'xyz'[i % 3]} of {name(i // 3)}", {})
    data = bytearray()
    for index in range(len(places)):
        x, y, z = values[3 * index : 3 * index + 3]
        if z != 1 and (x, y, z) != (0, 1, 0):
            raise InputError(f"{name(index)} has 3 fields, but the third is not a z of 1")
        if not (0 <= x < curve.p and 0 <= y < curve.p):
            raise InputError(f"{name(index)} has a coordinate outside the field of {curve.name}")
        data += x.to_bytes(size) + (y * z).to_bytes(size)
    return bytes(data), places
