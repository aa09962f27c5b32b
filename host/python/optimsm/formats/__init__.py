"""Reads provers' files. registry.py lists the formats, and nothing outside it tells them apart."""

import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from .. import _native
from ..curves import DEFAULT_CURVE, Curve, find_curve
from ..errors import InputError, blaming, printable, warn
from ..options import one_of, path_bytes, thread_count, whole_number
from ..points import Points
from ..scalars import Scalars
from . import detect, hexadecimal, impostors, misplaced
from .entry import Description, PointFormat, ScalarFormat, check_curve
from .point_file import PointFile
from .registry import POINTS, SCALARS
from .source import Source, SourceLike, StandardInput

POINT_FORMATS = tuple(POINTS)
SCALAR_FORMATS = tuple(SCALARS)

__all__ = [
    "POINT_FORMATS",
    "SCALAR_FORMATS",
    "Description",
    "PointFile",
    "read_points",
    "read_scalars",
]


def read_points(
    source: SourceLike,
    *,
    curve: str | None = None,
    format: str | None = None,
    section: str | None = None,
    count: int | None = None,
    validate: bool = True,
    threads: int | None = None,
) -> Points:
    """Decodes and checks the points of a file or a buffer.

    Args:
        curve: bls12-381, unless the file names another.
        format: detected where the file leaves no doubt.
        section: of a setup or a proving key.
        count: reads only the first points. For a ptau's Lagrange basis it is the basis's size.
        validate: False skips the subgroup check. A point outside the subgroup then gives a wrong
            result, so it is for points that have been checked before.
        threads: bounds the CPU threads.
    """
    named = None if curve is None else find_curve(curve)
    if count is not None:
        count = whole_number("count", count, 0, _native.MAX_POINTS)
    points = open_points(Source.of(source), named, format, section, count, exactly=True)
    return replace(points, validate=bool(validate)).read(thread_count(threads))


def read_scalars(
    source: SourceLike, *, curve: str | None = None, format: str | None = None, reduce: bool = False
) -> Scalars:
    """Decodes and checks the scalars of a file or a buffer.

    Args:
        curve: needed for bare or text MNT4 scalars, and where the values depend on an r other
            than bls12-381's: to reduce, and in Montgomery form.
        format: detected where the file leaves no doubt, which bare scalars always do.
        reduce: takes a value that is not below r modulo r, instead of refusing it.
    """
    named = None if curve is None else find_curve(curve)
    return load_scalars(Source.of(source), named, format, reduce)


def curve_named_by(source: Source) -> Curve | None:
    """The curve in the header of a file that has a signature."""
    with blaming(source.name):
        format = detect.signed(source)
        return format.curve_of(source) if format else None


def holding_both(source: Source) -> str | None:
    """The format of a file that was given as the points and as the scalars, unless it is signed."""
    if detect.signed(source):
        return None
    return next(format.name for format in SCALARS.values() if format.beside_points)


def may_hold_key(format: str | None) -> bool:
    """Whether a file of points in that format may be a proving key, or a section of one."""
    return format is not None and POINTS[format].holds_keys


def check_outline(source: Source, curve: Curve, format: str | None) -> str:
    """The points' format. Refuses, cheaply, a file that is cut short or of another curve."""
    named = _point_format(format)
    with impostors.reading(source):
        found, source, doubt = _settle(source, curve, named)
        found.check(source, curve)
    if named is None:  # `open_points` will be told the format, and so not doubt it
        _warn(source, doubt)
    return found.name


def check_key(source: Source) -> _native.ProvingKey:
    """The header of a zkey that the library can open. Of any other file it says what that is."""
    with misplaced.expecting(source, misplaced.ZKEY):
        header = _native.ProvingKey(source)
        if source.path is None:
            raise InputError("a zkey must be a regular file")
    return header


def check_witness(path: str | os.PathLike[str]) -> None:
    """The same for a wtns. A pipe is left alone, since its writer may still be at work."""
    if isinstance(path, StandardInput) or _is_pipe(path):
        return
    with misplaced.expecting(source := Source.of(path), misplaced.WTNS):
        _native.Witness(source)


def open_points(
    source: Source,
    curve: Curve | None = None,
    format: str | None = None,
    section: str | None = None,
    count: int | None = None,
    *,
    exactly: bool = False,
) -> PointFile:
    """Finds the first `count` points. Unless `exactly` is set, there may be fewer."""
    named = _point_format(format)
    with impostors.reading(source):
        found, source, doubt = _settle(source, curve or DEFAULT_CURVE, named)
        points = found.open(source, curve or DEFAULT_CURVE, section, count)
        check_curve(points.curve, curve)
        # A section says which group it is in, so a curve's own name suits its sections in G2 too.
        if curve not in (None, points.curve) and not (points.section and curve.degree == 1):
            holder = f"its section {points.section}" if points.section else "it"
            raise InputError(f"{holder} holds points of {points.curve.name}, not of {curve.name}")
        if section is not None and points.section is None:
            raise InputError(f"has no section '{section}': the {found.name} format has no sections")
        if count is not None and count > points.size and exactly:
            raise InputError(f"holds {points.size} points, fewer than the {count} asked for")
        if count is not None and count < points.size and (exactly or not points.opens_whole):
            points = points.prefix(count)
    _warn(source, doubt)
    return points


def load_scalars(source: Source, curve: Curve | None, format: str | None, reduce: bool) -> Scalars:
    """`read_scalars`, of a source that is open."""
    return _load_scalars(source, curve, format, reduce)[1]


def describe(
    source: Source,
    curve: Curve | None,
    points_format: str | None,
    scalars_format: str | None,
    threads: int,
) -> Description:
    """What a file holds, be that points or scalars."""

    def points() -> Description:
        with impostors.reading(source):
            found, data, doubt = _settle(
                source, curve or DEFAULT_CURVE, _point_format(points_format)
            )
            description = found.describe(data, curve or DEFAULT_CURVE, threads)
            check_curve(find_curve(description["curve"]), curve)
        _warn(source, doubt)
        return description

    def scalars() -> Description:
        found, values = _load_scalars(source, curve, scalars_format, reduce=False)
        return {"format": found.name, "curve": values.curve, "scalars": len(values)}

    signed = detect.signed(source)
    if scalars_format or isinstance(signed, ScalarFormat):
        return scalars()
    if points_format or signed:
        return points()
    reasons = []
    for attempt in (points, scalars):
        try:
            return attempt()
        except InputError as error:
            reasons.append(str(error).removeprefix(f"{printable(source.name)}: "))
    with impostors.reading(source):
        raise InputError("as points: {}. As scalars: {}".format(*reasons))


def _is_pipe(path: str | os.PathLike[str]) -> bool:
    with suppress(OSError):
        return Path(os.fsdecode(path_bytes(path))).is_fifo()
    return False


def _warn(source: Source, doubt: str | None) -> None:
    if doubt:
        warn(f"{source.name}: {doubt}")


def _point_format(name: str | None) -> PointFormat | None:
    return None if name is None else POINTS[one_of("point format", name, POINT_FORMATS)]


def _settle(
    source: Source, curve: Curve, named: PointFormat | None
) -> tuple[PointFormat, Source, str | None]:
    """The format of a file of points, the bytes that it should read, and any warning."""
    if named:
        return named, *(hexadecimal.as_bytes(source, 1) if named.is_binary else (source, None))
    found = detect.point_format(source, curve)
    doubt = found.doubt(source, curve)
    return found, source, doubt and f"{doubt}. Name the format with {detect.POINTS_FLAG}"


def _load_scalars(
    source: Source, curve: Curve | None, format: str | None, reduce: bool
) -> tuple[ScalarFormat, Scalars]:
    named = None if format is None else SCALARS[one_of("scalar format", format, SCALAR_FORMATS)]
    doubt = None
    with impostors.reading(source):
        if named and named.is_binary:
            source, doubt = hexadecimal.as_bytes(source, (curve or DEFAULT_CURVE).scalar_bytes)
        # The default curve has the largest r of those that share its width.
        assumed = curve or detect.curve_by_width(source, named)
        found = named or detect.scalar_format(source, assumed)
        assumed = found.curve_of(source) or assumed
        check_curve(assumed, curve)
        scalars = found.read(source, assumed, reduce)
    if curve is None and not reduce and not found.needs_curve:
        scalars._curve = None
    _warn(source, doubt)
    return found, scalars
