"""Finds a file's format where the file leaves no doubt, and lists the candidates where it does."""

import codecs
import re
from collections.abc import Iterable
from typing import TypeVar

from .. import _native
from .._curves import CURVES
from ..curves import DEFAULT_CURVE, Curve
from ..errors import InputError
from ..points import Points
from .entry import Format, PointFormat, Reading, ScalarFormat, TextFormat
from .registry import POINTS, SCALARS
from .source import Source

_POINTS_FLAG = "--points-format (format=)"
SCALARS_FLAG = "--scalars-format (format=)"
_CURVE_FLAG = "--curve (curve=)"
_LONGEST_FILE = 2**40  # a header that calls for more is no header
_WORD = re.compile(rb"(?!0x)[0-9A-Za-z]+")

_Format = TypeVar("_Format", bound=Format)


def signed(source: Source) -> Format | None:
    """The format whose signature the file begins with."""
    formats = (*POINTS.values(), *SCALARS.values())
    return next((format for format in formats if format.signature and format.claims(source)), None)


def _claimant(source: Source, formats: Iterable[_Format], holds: str) -> _Format | None:
    """The first format that claims the file. One of the other kind is said to hold `holds`."""
    format = next((format for format in formats if format.claims(source)), None)
    if format is None and (other := signed(source)):
        raise InputError(f"is a {other.name}, which holds {holds}")
    return format


def _last_resort(source: Source, formats: Iterable[_Format]) -> list[_Format]:
    """The text format, for a file that may be lines in an old code page, and else nothing."""
    may_be_text = source.is_text or "\n" in source.sample
    return [format for format in formats if may_be_text and isinstance(format, TextFormat)]


def _either(formats: Iterable[Format]) -> str:
    return " or ".join(format.name for format in formats)


def point_format(source: Source, curve: Curve) -> PointFormat:
    """The format of a file of points. Refuses a file that may be of several."""
    format = _likeliest(source, curve)
    if doubt := format.doubt(source, curve):
        raise InputError(f"{doubt}: name the format with {_POINTS_FLAG}")
    return format


def _likeliest(source: Source, curve: Curve) -> PointFormat:
    """The format that claims the file, or else the one that its length and first points fit."""
    if format := _claimant(source, POINTS.values(), "scalars and no points"):
        return format
    if source.size == 0:
        raise InputError("is empty")
    candidates = _distinct(_fitting(source, curve)) or _last_resort(source, POINTS.values())
    if len(candidates) == 1:
        return candidates[0]
    if candidates:
        raise InputError(f"may be {_either(candidates)} points: say which with {_POINTS_FLAG}")
    readings = (each for other in CURVES.values() for each in _fitting(source, other).values())
    if others := dict.fromkeys(reading.first.curve.name for reading in readings):
        raise InputError(
            f"does not hold {curve.name} points, but may hold {' or '.join(others)} points: "
            f"say so with {_CURVE_FLAG}"
        )
    raise InputError(_why_not(source, curve))


def _fitting(source: Source, curve: Curve, detected: bool = True) -> dict[PointFormat, Reading]:
    formats = (format for format in POINTS.values() if format.is_detected == detected)
    return {format: reading for format in formats if (reading := format.fitting(source, curve))}


def _distinct(readings: dict[PointFormat, Reading]) -> list[PointFormat]:
    """One format for each way to read the file. A way that leaves the subgroup is a last resort."""
    ways: dict[tuple[int, bytes], PointFormat] = {}
    for format, reading in readings.items():
        points = reading.first.sample().encode("xy", False)
        ways.setdefault((reading.size, points), format)
    formats = list(ways.values())
    if len(formats) == 1:
        return formats
    return [
        each for each in formats if not readings[each].first.objection(validate=True)
    ] or formats


def _is_telling(reading: Reading) -> bool:
    """Whether the first points are too good for chance, which passes one x in a few."""
    first = reading.first
    if reading.size > _native.MAX_POINTS or first.objection(validate=True):
        return False
    finite = sum(not point.is_infinity for point in Points(first.sample()))
    return finite >= (4 if first.compressed else 1)


def _why_not(source: Source, curve: Curve) -> str:
    """What to say of a file that no format fits, with the formats that come nearest."""
    unknown = (
        f"its layout is unknown. For {curve.name} points optimsm reads {', '.join(POINTS)}; "
        f"name one with {_POINTS_FLAG} to learn more"
    )
    formats = (format for format in POINTS.values() if format.is_detected)
    readings = {each: reading for each in formats if (reading := each.reading(source, curve))}
    # The nearest format that the file is too short for, and the nearest that it is too long for.
    misses: dict[bool, str] = {}
    for format, reading in sorted(readings.items(), key=lambda item: abs(item[1].missing)):
        if reading.missing < _LONGEST_FILE and _is_telling(reading):
            miss = f"begins as {format.name} points do, but {reading.complaint}"
            misses.setdefault(reading.missing > 0, miss)
    if misses:
        return "; or ".join([*misses.values(), *[unknown] * (False in misses)])
    objections = [each.first.objection() for each in readings.values() if not each.missing]
    damaged = f"{objections[0]}, so it is damaged or " if objections else ""
    if unnamed := _fitting(source, curve, detected=False):
        return f"{damaged}may be {_either(unnamed)} points: say so with {_POINTS_FLAG}"
    return damaged + unknown


def scalar_format(source: Source, curve: Curve) -> ScalarFormat:
    """The format of a file of scalars. Bare scalars are refused, as their byte order is unknown."""
    if source.size <= len(codecs.BOM_UTF8) and not source.text().read():
        return SCALARS[TextFormat.name]
    candidates = [format for format in SCALARS.values() if format.fits(source, curve)]
    # One word of just a scalar's length could be that scalar's bytes.
    may_be_bytes = candidates and _WORD.fullmatch(source.read(0, 1024))
    claimant = _claimant(source, SCALARS.values(), "points and no scalars")
    if claimant and not may_be_bytes:
        return claimant
    if len(candidates) != 1:
        candidates += _last_resort(source, SCALARS.values())
    if len(candidates) == 1:
        return candidates[0]
    if candidates:
        raise InputError(f"may be {_either(candidates)} scalars: say which with {SCALARS_FLAG}")
    if (other := curve_by_width(source, None)).scalar_bytes > curve.scalar_bytes:
        raise InputError(
            f"does not hold {curve.name} scalars, but may hold {other.name} scalars: "
            f"say so with {_CURVE_FLAG}"
        )
    raise InputError(
        f"its layout is unknown, or it is cut short: its {source.size} bytes fit no format. For "
        f"{curve.name} scalars optimsm reads {', '.join(SCALARS)}; name one with {SCALARS_FLAG} "
        "to learn more"
    )


def curve_by_width(source: Source, format: ScalarFormat | None) -> Curve:
    """The first curve whose scalars are as wide as the file's count and length imply."""
    counted = [each for each in SCALARS.values() if each.shows_width and format in (None, each)]
    for curve in (DEFAULT_CURVE, *CURVES.values()):
        if any(each.fits(source, curve) for each in counted):
            return curve
    return DEFAULT_CURVE
