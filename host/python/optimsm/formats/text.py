"""Reads the `text` format, and hex in the place of a binary format's bytes."""

import re

from .. import _native, scalars
from ..curves import Curve
from ..errors import Gaps, InputError, blaming
from ..points import xy_from_projective
from . import halo2, numerals
from .column import Column, read_column
from .entry import PointFormat, ScalarFormat, TextFormat
from .point_file import RecordFile
from .source import Source

_INFINITY = re.compile(r"(?i)(?:(?:infinity|inf|null)\b[, ]*)+")
_HEX = re.compile(r"(?:0[xX])?([0-9a-fA-F]++)")
_FIELD = re.compile(r"""[^\s,"'=()]++""")


def _digits(text: str) -> str:
    return match[1] if (match := _HEX.fullmatch(text)) else ""


def _unwrapped(texts: list[str]) -> list[str]:
    """One string in the place of the lines of 60 digits into which `xxd -p` breaks it."""
    return ["".join(texts)] if all(len(text) == 60 for text in texts[:-1]) else texts


def from_hex(column: Column, size: int) -> bytes:
    """The bytes that the column's hex strings spell, `size` of them each."""
    for index, digits in enumerate(strings := list(map(_digits, column.texts))):
        if len(digits) != 2 * size:
            raise InputError(f"{column.name(index)} has {len(digits)} hex digits, not {2 * size}")
    return bytes.fromhex("".join(strings))


def as_bytes(source: Source, unit: int) -> tuple[Source, Gaps]:
    """The bytes that a text of hex spells, and its gaps. One value takes `unit` of the bytes."""
    with blaming("is text, which for a binary format must be hex"):
        source.check_text_size()
        column, strings = read_column(source, "string", longest=source.size), []
        for index, text in enumerate(_unwrapped(column.texts)):
            strings += (words := list(map(_digits, _FIELD.findall(text))))
            if not all(words + text.split(",")):
                raise InputError(f"{column.name(index)} has an empty field, or more than hex in it")
            if any(len(word) % (2 * unit) for word in words):
                raise InputError(f"{column.name(index)} is cut short, or the format is text")
    return Source(source.name, bytes.fromhex("".join(strings))), column.gaps


class Scalars(TextFormat, ScalarFormat):
    """Scalars in decimal or hex."""

    def read(self, source: Source, curve: Curve, reduce: bool) -> scalars.Scalars:
        """Parses and checks the file's one column."""
        width, data, column = curve.scalar_bytes, bytearray(), read_column(source, "scalar")
        several, rest = divmod(len(_digits(first := _unwrapped(column.texts)[0])), 2 * width)
        if several and not rest and (several > 1 or first != column.texts[0]):
            advice = "if so, say be or le with --scalars-format (format=)"
            raise InputError(f"may be {several} scalars in one hex string: {advice}")
        for index, value in enumerate(numerals.parse(column.texts, width, column.name)):
            if not (reduce or 0 <= value < curve.r):
                cause = "negative" if value < 0 else f"not below the group order r of {curve.name}"
                raise InputError(f"{column.name(index)} is {cause}")
            data += (value % curve.r).to_bytes(width, "little")
        values = scalars.decode(curve, data, width)
        values._gaps = column.gaps
        return values


class Points(TextFormat, PointFormat):
    """Hex strings in the curve's customary encoding, or pairs of coordinates."""

    def doubt(self, source: Source, curve: Curve) -> str | None:
        """Doubts compressed points that may be halo2curves's, which serde writes as hex."""
        cause = halo2.lookalike(curve, self.name)
        return cause if cause and self.open(source, curve, None, 1).compressed else None

    def open(
        self, source: Source, curve: Curve, section: str | None, count: int | None
    ) -> RecordFile:
        """Parses the first `count` points, which must all be written as the first is."""
        column = read_column(source, "point", 3 * curve.degree, count)
        digits = len(_digits("".join(column.texts[:1])))
        encoding = curve.encoding if digits else "xy"
        compressed = 0 < digits != 2 * _native.point_bytes(curve.name, encoding, False)
        size = _native.point_bytes(curve.name, encoding, compressed)
        data = from_hex(column, size) if digits else _from_pairs(column, curve)
        return RecordFile.of_text(source, self.name, curve, column, data, encoding, compressed)


def _from_pairs(column: Column, curve: Curve) -> bytes:
    """The `xy` encoding of rows of x, y and perhaps snarkjs's z. In G2 each is c0, then c1."""
    name, degree, width, fields = column.name, curve.degree, 3 * curve.degree, []
    for index, text in enumerate(column.texts):
        given = ["0x0"] * 2 * degree if _INFINITY.fullmatch(text) else _FIELD.findall(text)
        if not (is_filled := all(text.split(","))) or len(given) not in (2 * degree, width):
            found = f"a field count of {len(given)}" if is_filled else "an empty column"
            raise InputError(f"{name(index)} has {found}, where x and y take {2 * degree}")
        fields += [*given, "0x1", "0x0"][:width]
    values = numerals.parse(fields, curve.coordinate_bytes // degree, lambda i: name(i // width))
    return xy_from_projective(curve, values, name)
