"""Writes results, and files of points and scalars a part at a time."""

from collections.abc import Iterable, Iterator

from .. import _native
from ..curves import Curve
from ..point_forms import POINT_FORMS
from ..points import Point, Points, encoded
from ..scalars import Scalars
from .entry import TextFormat
from .point_file import PointFile
from .registry import POINTS, SCALARS

POINT_FORMATS = tuple(name for name, format in POINTS.items() if format.is_written)
SCALAR_FORMATS = tuple(name for name, format in SCALARS.items() if format.is_written)
RESULT_FORMATS = tuple(name for name in POINTS if name in POINT_FORMS)

_PART = 1 << 16


def result(point: Point, file: PointFile, format: str | None) -> bytes:
    """A sum as the file had its points, or in another format and compressed if they were."""
    if format is not None:
        follows_file = len(POINTS[format].forms) > 1 and _native.can_compress(file.encoding)
        return point.to_bytes(format, file.compressed if follows_file else None)
    if file.format != TextFormat.name:
        return point.to_bytes(file.encoding, file.compressed)
    if file.encoding != "xy":
        return point.to_bytes(file.format, file.compressed)
    zero = (0,) * file.curve.degree
    pair = (each or zero for each in (point.x, point.y))
    numbers = (n for each in pair for n in (each if isinstance(each, tuple) else [each]))
    return ",".join(map(str, numbers)).encode() + b"\n"


def points_file(
    count: int, parts: Iterable[Points], format: str, compressed: bool
) -> Iterator[bytes]:
    """The pieces of a file of `count` points."""
    target = POINTS[format]
    yield target.header(count)
    for points in parts:
        yield encoded(points._bases, format, compressed and True in target.forms)


def scalars_file(curve: Curve, scalars: Scalars, format: str) -> Iterator[bytes]:
    """The pieces of a file of scalars. As text they are in hex, one on each line."""
    target = SCALARS[format]
    yield target.header(len(scalars))
    for start in range(0, len(scalars), _PART):
        part = scalars[start : start + _PART]
        if target.is_binary:
            yield target.encode(part, curve)
        else:
            yield "".join(f"{value:#x}\n" for value in part).encode()
