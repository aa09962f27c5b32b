"""Reads provers' files. Containers are parsed here, and the library decodes what they hold."""

from dataclasses import replace

from .. import _native
from ..curves import DEFAULT_CURVE, Curve, customary_encoding, find_curve
from ..errors import InputError, blaming
from ..options import one_of, path_bytes, thread_count, whole_number
from ..points import Points
from ..scalars import Scalars
from . import arrays, detect, iden3, kzg, text
from .point_file import PointFile, TableFile
from .source import Source, SourceLike

POINT_FORMATS = (*arrays.POINT_FORMATS, "ptau", "zkey", "kzg-setup", "text", "table")
SCALAR_FORMATS = (*arrays.SCALAR_FORMATS, "wtns", "text")

__all__ = ["POINT_FORMATS", "SCALAR_FORMATS", "PointFile", "read_points", "read_scalars"]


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
        section: of a ptau, a zkey or a KZG setup.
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
        curve: needed for bare or text MNT4 scalars, and to reduce by another r than bls12-381's.
        format: detected where the file leaves no doubt, which bare scalars always do.
        reduce: takes a value that is not below r modulo r, instead of refusing it.
    """
    named = None if curve is None else find_curve(curve)
    return load_scalars(Source.of(source), named, format, reduce)


def curve_named_by(source: Source) -> Curve | None:
    """The curve in the header of a table, a ptau, a zkey or a wtns."""
    with blaming(source.name):
        format = detect.by_magic(source)
        if format == "table":
            return _open_table(source).curve
        if format == "wtns":
            return iden3.Witness(source).curve
        return iden3.Setup(source, format).curve if format else None


def check_outline(source: Source, curve: Curve, format: str | None) -> str:
    """The points' format. Refuses, cheaply, a file that is cut short or of another curve."""
    with blaming(source.name):
        format = format or detect.point_format(source, curve)
        if format in arrays.POINT_FORMATS:
            arrays.open_points(source, curve, format)
        elif format == "kzg-setup":
            _check_curve(kzg.CURVE, curve)
        elif named := curve_named_by(source):
            _check_curve(named, curve)
    return format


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
    if format is not None:
        one_of("point format", format, POINT_FORMATS)
    with blaming(source.name):
        format = format or detect.point_format(source, curve or DEFAULT_CURVE)
        points = _open_as(format, source, curve or DEFAULT_CURVE, section, count)
        _check_curve(points.curve, curve)
        if section is not None and points.section is None:
            raise InputError(f"has no section '{section}': the {format} format has no sections")
        if count is None or count == points.size:
            return points
        if count > points.size and exactly:
            raise InputError(f"holds {points.size} points, fewer than the {count} asked for")
        # A table is cheap to open whole, and only then is every checksum verified.
        if count > points.size or (format == "table" and not exactly):
            return points
        if points.origin.role == _native.Role.lagrange and points.size == points.origin.size:
            raise InputError(
                f"holds a Lagrange basis of size {points.size}, and a prefix of it is not a basis"
            )
        return replace(points, size=count, total=points.size)


def _open_as(
    format: str, source: Source, curve: Curve, section: str | None, count: int | None
) -> PointFile:
    if format in ("ptau", "zkey"):
        return iden3.Setup(source, format).open(section, count)
    if format == "kzg-setup":
        return kzg.open_points(source, section)
    if format == "text":
        return text.open_points(source, curve, count)
    if format == "table":
        return _open_table(source)
    return arrays.open_points(source, curve, format)


def _open_table(source: Source) -> TableFile:
    if source.path is None:
        raise InputError("a table must be a regular file")
    table = _native.TableFile(path_bytes(source.name))
    curve = find_curve(table.curve)
    return TableFile(
        source=source,
        curve=curve,
        format="table",
        size=len(table),
        encoding=customary_encoding(curve),
        compressed=True,
        table=table,
    )


def load_scalars(source: Source, curve: Curve | None, format: str | None, reduce: bool) -> Scalars:
    """`read_scalars`, of a source that is open."""
    if format is not None:
        one_of("scalar format", format, SCALAR_FORMATS)
    with blaming(source.name):
        # The default curve has the largest r of those that share its width.
        assumed = curve or detect.curve_by_width(source, format)
        format = format or detect.scalar_format(source, assumed)
        if format == "wtns":
            witness = iden3.Witness(source)
            _check_curve(witness.curve, curve)
            scalars = witness.read(reduce)
            scalars._witness = True
            return scalars
        if format == "text":
            scalars = text.read_scalars(source, assumed, reduce)
        else:
            scalars = arrays.read_scalars(source, assumed, format, reduce)
    if curve is None and not reduce and format != "eip2537":
        scalars._curve = None
    return scalars


def _check_curve(found: Curve, wanted: Curve | None) -> None:
    if wanted not in (None, found):
        raise InputError(f"is for the curve {found.name}, not {wanted.name}")
