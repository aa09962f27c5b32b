"""Writes results, and files of points and scalars a part at a time."""

from collections.abc import Iterable, Iterator

from .. import _native
from ..curves import Curve
from ..points import Point, Points
from ..scalars import Scalars
from .point_file import PointFile
from .registry import POINTS, SCALARS

POINT_FORMATS = tuple(name for name, format in POINTS.items() if format.is_written)
SCALAR_FORMATS = tuple(name for name, format in SCALARS.items() if format.is_written)
RESULT_FORMATS = tuple(name for name, format in POINTS.items() if format.holds_results)

_PART = 1 << 16


def encoded(points: _native.Bases, format: str, compressed: bool | None) -> bytes:
    """The points as a file of that format holds them, by default compressed if it may be."""
    if format not in RESULT_FORMATS:
        return points.encode(format, bool(compressed))  # which refuses it, and lists the encodings
    target = POINTS[format]
    return target.encode(points, target.forms[-1] if compressed is None else compressed)


def result(point: Point, file: PointFile, format: str | None) -> bytes:
    """A sum as the file had its points, or in another format and compressed if they were."""
    if format is None:
        return file.encode(point)
    follows_file = len(POINTS[format].forms) > 1 and _native.can_compress(file.encoding)
    return point.to_bytes(format, file.compressed if follows_file else None)


def points_file(
    count: int, parts: Iterable[Points], format: str, compressed: bool
) -> Iterator[bytes]:
    """The pieces of a file of `count` points."""
    target = POINTS[format]
    yield target.header(count)
    for points in parts:
        yield target.encode(points._bases, compressed and True in target.forms)


def scalars_file(curve: Curve, scalars: Scalars, format: str) -> Iterator[bytes]:
    """The pieces of a file of scalars."""
    target = SCALARS[format]
    yield target.header(len(scalars))
    for start in range(0, len(scalars), _PART):
        yield target.encode(scalars[start : start + _PART], curve)
