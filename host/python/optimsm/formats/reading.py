"""Opens files of points and of scalars, in the format that is named or detected."""

from contextlib import AbstractContextManager
from dataclasses import replace

from .. import _native
from ..arguments import one_of, thread_count, whole_number
from ..curves import DEFAULT_CURVE, Curve, find_curve
from ..errors import Gaps, InputError, blaming, missing_value, printable
from ..points import Points
from ..scalars import Scalars
from . import detect, impostors, text
from .column import read_column
from .entry import Description, Format, PointFormat, ScalarFormat, TextFormat, check_curve
from .point_file import PointFile
from .registry import POINTS, SCALARS
from .source import Source, SourceLike

_READABLE = (
    *(impostors.ZKEY, impostors.WTNS, impostors.PTAU, impostors.TABLE, impostors.SAVED_KEY),
    *(impostors.ARRAY, impostors.OBJECT),
)


def read_points(
    source: SourceLike,
    *,
    curve: str | None = None,
    format: str | None = None,
    section: str | None = None,
    count: int | None = None,
    validate: bool = True,
    allow_infinity: bool = False,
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
        allow_infinity: accepts infinity where it is more likely to be a hole in the file.
        threads: bounds the CPU threads.
    """
    named = None if curve is None else find_curve(curve)
    file = open_points(
        Source.of(source),
        named,
        format,
        section,
        _count(count),
        exactly=True,
        validate=bool(validate),
        allow_infinity=bool(allow_infinity),
    )
    return file.read(thread_count(threads))


def read_scalars(
    source: SourceLike,
    *,
    curve: str | None = None,
    format: str | None = None,
    reduce: bool = False,
    count: int | None = None,
    private_part: bool = False,
) -> Scalars:
    """Decodes and checks the scalars of a file or a buffer.

    Args:
        curve: needed for bare or text MNT4 scalars, and where the values depend on an r other
            than bls12-381's: to reduce, and in Montgomery form.
        format: detected where the file leaves no doubt, which bare scalars always do.
        reduce: takes a value that is not below r modulo r, instead of refusing it.
        count: how many there must be. That shows that no skipped row of a text stood for one.
        private_part: says that they are a witness's private values, whatever the first is.
    """
    named, opened = None if curve is None else find_curve(curve), Source.of(source)
    scalars = load_scalars(opened, named, format, reduce, bool(private_part))
    if (count := _count(count)) is not None:
        scalars = scalars._counted(count)
        if len(scalars) != count:
            raise InputError(f"{opened.name}: holds {len(scalars)} scalars, not {count}")
    return scalars


def curve_named_by(source: Source) -> Curve | None:
    """The curve in the header of a file that has a signature."""
    with _reading(source, "points or scalars"):
        format = detect.signed(source)
        return format.curve_of(source) if format else None


def holding_both(source: Source) -> str | None:
    """The format that holds both, for a file that was given as the points and as the scalars.

    None for a file whose signature shows another format.
    """
    if detect.signed(source):
        return None
    return next(format.name for format in SCALARS.values() if format.beside_points)


def check_outline(source: Source, curve: Curve, format: str | None) -> str:
    """The points' format. Refuses, cheaply, a file that is cut short or of another curve."""
    named = _point_format(format)
    with _reading(source, "points"):
        found, data, _ = _settle(source, curve, named)
        found.check(data, curve)
    return found.name


def open_points(
    source: Source,
    curve: Curve | None = None,
    format: str | None = None,
    section: str | None = None,
    count: int | None = None,
    *,
    exactly: bool = False,
    validate: bool = True,
    allow_infinity: bool = False,
) -> PointFile:
    """Finds the first `count` points. Unless `exactly` is set, there may be fewer.

    `validate` and `allow_infinity` are those of `read_points`, and apply when the points are read.
    """
    named = _point_format(format)
    with _reading(source, "points"):
        found, data, gaps = _settle(source, curve or DEFAULT_CURVE, named)
        points = found.open(data, curve or DEFAULT_CURVE, section, count)
        check_curve(points.curve, curve)
        # A section says which group it is in, so a curve's own name suits its sections in G2 too.
        if curve not in (None, points.curve) and not (points.section and curve.degree == 1):
            holder = f"its section {points.section}" if points.section else "it"
            raise InputError(f"{holder} holds points of {points.curve.name}, not of {curve.name}")
        if section is not None and points.section is None:
            raise InputError(f"has no section '{section}': the {found.name} format has no sections")
        points = replace(points, gaps=gaps or points.gaps)
        if points.gaps and (held := whole_size(points)) != count:
            remain = f"the points that remain are {held}" + (f", not {count}" if count else "")
            raise missing_value(source.name, points.gaps, remain)
        if count is not None and count > points.size and exactly:
            raise InputError(f"holds {points.size} points, fewer than the {count} asked for")
        if count is not None and count < points.size and (exactly or not points.opens_whole):
            points = points.prefix(count)
    return replace(points, validate=validate, allow_infinity=allow_infinity)


def whole_size(file: PointFile) -> int:
    """The number of points before any were left out. A text is read to its end for that."""
    if file.format != TextFormat.name:
        return file.total or file.size
    with blaming(file.source.name):
        return len(read_column(file.source, "point", 3 * file.curve.degree).texts)


def load_scalars(
    source: Source, curve: Curve | None, format: str | None, reduce: bool, is_private: bool = False
) -> Scalars:
    """`read_scalars`, for a source that is open."""
    named = None if format is None else SCALARS[one_of("scalar format", format, SCALARS)]
    with _reading(source, "scalars"):
        data, gaps = _bytes_for(source, named, (curve or DEFAULT_CURVE).scalar_bytes)
        # The default curve has the largest r of those that share its width.
        assumed = curve or detect.curve_by_width(data, named)
        found = named or detect.scalar_format(data, assumed)
        assumed = found.curve_of(data) or assumed
        check_curve(assumed, curve)
        scalars = found.read(data, assumed, reduce)
        if not (scalars or named):
            raise InputError(
                "is empty of scalars, as a failed export is. If the sum of none is meant, name the "
                f"format with {detect.SCALARS_FLAG}"
            )
        if is_private and scalars._witness:
            raise InputError(f"is a {found.name}, which is a whole witness and no private part")
    scalars._name, scalars._format, scalars._gaps = source.name, found.name, gaps or scalars._gaps
    if is_private:
        scalars._witness, scalars._is_private = False, True
    if curve is None and not reduce and not found.needs_curve:
        scalars._curve = None
    return scalars


def describe(
    source: Source,
    curve: Curve | None,
    points_format: str | None,
    scalars_format: str | None,
    threads: int,
) -> Description:
    """What a file holds, be that points or scalars."""

    def points() -> Description:
        with _reading(source, "points"):
            found, data, _ = _settle(source, curve or DEFAULT_CURVE, _point_format(points_format))
            description = found.describe(data, curve or DEFAULT_CURVE, threads)
            check_curve(find_curve(description["curve"]), curve)
        return description

    def scalars() -> Description:
        values = load_scalars(source, curve, scalars_format, reduce=False)
        return {"format": values.format, "curve": values.curve, "scalars": len(values)}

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
    with _reading(source, "points or scalars"):
        raise InputError("as points: {}. As scalars: {}".format(*reasons))


def _reading(source: Source, what: str) -> AbstractContextManager[None]:
    return impostors.reading(source, f"a file of {what}", _READABLE)


def _count(count: int | None) -> int | None:
    return None if count is None else whole_number("count", count, 0, _native.MAX_POINTS)


def _point_format(name: str | None) -> PointFormat | None:
    return None if name is None else POINTS[one_of("point format", name, POINTS)]


def _settle(
    source: Source, curve: Curve, named: PointFormat | None
) -> tuple[PointFormat, Source, Gaps]:
    """The format of a file of points, the bytes that it should read, and any gaps in their hex."""
    return named or detect.point_format(source, curve), *_bytes_for(source, named, 1)


def _bytes_for(source: Source, named: Format | None, unit: int) -> tuple[Source, Gaps]:
    """What a format that was named should read, and the gaps if that was spelled in hex."""
    if named is None or not named.is_binary:
        return source, {}
    if source.is_text:
        return text.as_bytes(source, unit)
    # Nearly any bytes would pass for bare scalars.
    if not named.signature and (what := impostors.mismatch(source, f"in the format {named.name}")):
        raise InputError(what)
    return source, {}
