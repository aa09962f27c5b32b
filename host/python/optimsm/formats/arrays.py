"""Formats that are an array of records, after a count at most."""

from dataclasses import replace
from typing import Literal

from .. import _native, scalars
from ..curves import Curve
from ..errors import InputError
from ..scalars import Scalars
from .point_file import RecordFile
from .source import Source

POINT_FORMATS = ("zcash", "arkworks", "gnark", "montgomery", "eip2537")
SCALAR_FORMATS = ("le", "be", "arkworks", "gnark", "eip2537")

COUNTS: dict[str, tuple[int, Literal["little", "big"]]] = {
    "arkworks": (8, "little"),
    "gnark": (4, "big"),
}
"""The width and byte order of the count that a format begins with."""

_ZCASH_COMPRESSED = 0x80
_EIP2537_RECORD = 160


def open_points(source: Source, curve: Curve, format: str) -> RecordFile:
    """Finds the points of one of POINT_FORMATS."""
    wide = _native.point_bytes(curve.name, format, False)
    offset, stride = 0, wide
    if format in COUNTS:
        offset, size, stride = _counted(source, format, f"{curve.name} points", (wide, wide // 2))
    elif format == "eip2537":
        size, stride = _eip2537_records(source), _EIP2537_RECORD
    elif format == "zcash":
        compressed = any(byte & _ZCASH_COMPRESSED for byte in source.head(1))
        stride = wide // 2 if compressed else wide
        kind = "compressed" if compressed else "uncompressed"
        size = _whole(source, stride, f"{curve.name} points (point 0 is flagged {kind})", "point")
    else:
        size = _whole(source, stride, f"{curve.name} points", "point")
    points = RecordFile(
        source=source,
        curve=curve,
        format=format,
        size=size,
        encoding=format,
        compressed=stride < wide,
        data=source,
        offset=offset,
        stride=stride,
    )
    # Half of an uncompressed file has the length of a compressed one, and may even decode as one.
    first = replace(points, compressed=False, stride=wide, size=1)
    if format in COUNTS and points.compressed and size > 1 and not objection(first):
        raise InputError(f"is cut short: it has half of its {size} uncompressed points")
    return points


def objection(points: RecordFile) -> str | None:
    """Why the first few points are not on the curve, if they are not."""
    try:
        replace(points, validate=False).decode(range(min(points.size, 8)), False, 1, None)
    except InputError as error:
        return str(error).removeprefix(f"{points.source.name}: ")
    return None


def read_scalars(source: Source, curve: Curve, format: str, reduce: bool) -> Scalars:
    """Reads one of SCALAR_FORMATS."""
    width = stride = curve.scalar_bytes
    offset = 0
    if format in COUNTS:
        offset, _, _ = _counted(source, format, f"{curve.name} scalars", (width,))
    elif format == "eip2537":
        _eip2537_records(source)
        offset, stride = _native.point_bytes(curve.name, format, False), _EIP2537_RECORD
    else:
        _whole(source, width, "scalars", "scalar")
    return scalars.decode(
        curve,
        source.read(offset, source.size),
        width,
        stride=stride,
        big_endian=format not in ("le", "arkworks"),
        reduce=reduce or format == "eip2537",
    )


def holds_scalars(source: Source, curve: Curve, format: str) -> bool:
    """Whether the length, and the count if the format has one, fit scalars of that curve."""
    if format in COUNTS:
        width, order = COUNTS[format]
        return source.size == width + int.from_bytes(source.head(width), order) * curve.scalar_bytes
    return source.size % (_EIP2537_RECORD if format == "eip2537" else curve.scalar_bytes) == 0


def check_limit(count: int, what: str) -> int:
    """The count, unless it is beyond what one input may hold."""
    if count > _native.MAX_POINTS:
        raise InputError(f"{count} {what} are more than the limit of 2^32")
    return count


def _whole(source: Source, stride: int, what: str, noun: str) -> int:
    count, rest = divmod(source.size, stride)
    if rest:
        raise InputError(
            f"a length of {source.size} bytes is not a whole number of {stride}-byte {what}: "
            f"{noun} {count} is cut short, or there are bytes to spare"
        )
    return check_limit(count, what)


def _eip2537_records(source: Source) -> int:
    if source.size == 0:
        raise InputError("is empty, and an EIP-2537 input has at least one record")
    return _whole(source, _EIP2537_RECORD, "EIP-2537 records", "record")


def _counted(
    source: Source, format: str, what: str, strides: tuple[int, ...]
) -> tuple[int, int, int]:
    """Where the records begin, their number, and which of the strides the length confirms."""
    width, order = COUNTS[format]
    if source.size < width:
        raise InputError(f"is cut short: {format} files begin with a count of {width} bytes")
    count = int.from_bytes(source.head(width), order)
    lengths = [width + count * stride for stride in strides]
    if source.size not in lengths:
        if source.size in strides:
            raise InputError(
                f"has the length of one of the {what}, without {format}'s count before it"
            )
        # The count is not shown: in a file of bare scalars it is a part of the first.
        held = " or ".join(dict.fromkeys(str((source.size - width) // each) for each in strides))
        short = source.size < min(lengths)
        raise InputError(
            f"its {source.size} bytes have room for {held} {what}, and its {format} header counts "
            + ("more: it is cut short, or in another format" if short else "another number")
        )
    return width, check_limit(count, what), strides[lengths.index(source.size)]
