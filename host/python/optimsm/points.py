"""One point as integers, and many in the library's own form."""

import operator
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, TypeAlias, overload

from . import _native
from .arguments import one_of, thread_count
from .curves import Curve, find_curve
from .errors import InputError
from .location import Location, digest_of
from .point_forms import POINT_FORMS
from .sequences import in_order

Coordinate: TypeAlias = int | tuple[int, int]


@dataclass(frozen=True)
class Point:
    """An affine point. Both coordinates are None at infinity.

    In G2 a coordinate is the pair (c0, c1), for c0 + c1 u. Points of one curve add, subtract and
    negate, and `sum` takes them.
    """

    curve: str
    x: Coordinate | None
    y: Coordinate | None

    def __post_init__(self) -> None:
        # JSON has a pair as a list, which would equal no result.
        for name in ("x", "y"):
            if isinstance(pair := getattr(self, name), list):
                object.__setattr__(self, name, tuple(pair))

    @property
    def is_infinity(self) -> bool:
        """Whether this is the group's identity."""
        return self.x is None

    def __add__(self, other: "Point") -> "Point":
        return _signed_sum([self, other], []) if isinstance(other, Point) else NotImplemented

    def __radd__(self, other: int) -> "Point":
        # `sum` starts from 0.
        return self if isinstance(other, int) and other == 0 else NotImplemented

    def __sub__(self, other: "Point") -> "Point":
        return _signed_sum([self], [other]) if isinstance(other, Point) else NotImplemented

    def __neg__(self) -> "Point":
        return _signed_sum([], [self])

    def to_bytes(self, format: str | None = None, compressed: bool | None = None) -> bytes:
        """The point as a file of that format holds it, with no count before it.

        The default is the curve's customary format, and compressed where the format can be.
        """
        format = find_curve(self.curve).encoding if format is None else format
        return encoded(_decode([self], validate=False), format, compressed)


class Points:
    """Checked points of one curve, from `read_points`. A slice shares their memory."""

    def __init__(
        self, bases: _native.Bases, location: Location | None = None, seconds: float = 0
    ) -> None:
        self._bases = bases
        self._location = location
        self._seconds = seconds

    @property
    def curve(self) -> str:
        """The curve's name."""
        return self._bases.curve

    @property
    def format(self) -> str | None:
        """The format of the file that they came from. A table gives that of its source."""
        return self._bases.origin.format or None

    @property
    def section(self) -> str | None:
        """The section of that file, if it has sections."""
        return self._bases.origin.section or None

    def __len__(self) -> int:
        return len(self._bases)

    def __iter__(self) -> Iterator[Point]:
        return (self[index] for index in range(len(self)))

    @overload
    def __getitem__(self, key: int) -> Point: ...
    @overload
    def __getitem__(self, key: slice) -> "Points": ...
    def __getitem__(self, key: int | slice) -> "Point | Points":
        if isinstance(key, slice):
            begin, end = bounds(key, len(self))
            location = self._location and self._location.skipping(begin)
            return Points(self._bases.slice(begin, end), location)
        index = range(len(self))[key]
        data = self._bases.slice(index, index + 1).encode("xy", False)
        return point_from_xy(find_curve(self.curve), data)

    def __repr__(self) -> str:
        return f"<{len(self)} {self.curve} points>"

    def __sizeof__(self) -> int:
        # Dask pickles what it thinks is small on its event loop, which would then fall silent.
        return len(self) * _native.point_bytes(self.curve, "montgomery", False)

    def __reduce__(self) -> tuple[object, ...]:
        data = self._bases.encode("montgomery", False)
        return _unpickle, (self.curve, data, self._bases.origin, self._bases.is_checked)

    def _digest(self) -> bytes:
        """The SHA-256 of the points, by which two processes can tell that they have the same."""
        return digest_of(
            range(len(self)),
            lambda part: self._bases.slice(part.start, part.stop).encode("montgomery", False),
        )


def _unpickle(curve: str, data: bytes, origin: _native.Origin, is_checked: bool = False) -> Points:
    """The points of a pickle. Those that version 0.1 wrote have no `is_checked`."""
    stride = _native.point_bytes(curve, "montgomery", False)
    bases = _native.decode_points(
        curve, data, stride=stride, encoding="montgomery", validate=False, is_checked=is_checked
    )
    return Points(bases.with_origin(origin))


def encoded(bases: _native.Bases, format: str, compressed: bool | None) -> bytes:
    """The points as a file of that format holds them, by default compressed if it may be."""
    encoding, forms = POINT_FORMS[one_of("point encoding", format, POINT_FORMS)]
    compressed = forms[-1] if compressed is None else compressed
    data = bases.encode(encoding or find_curve(bases.curve).encoding, compressed)
    return data if encoding else data.hex("\n", len(data) // len(bases)).encode() + b"\n"


def _signed_sum(added: list[Point], subtracted: list[Point]) -> Point:
    bases = _decode(added + subtracted, validate=True)
    return point_from_xy(find_curve(bases.curve), bases.signed_sum(len(added)))


def bounds(key: slice, size: int) -> tuple[int, int]:
    """Where a slice begins and ends."""
    begin, end, step = key.indices(size)
    if step != 1:
        raise InputError("a slice must have a step of 1")
    return begin, max(begin, end)


def point_from_xy(curve: Curve, data: bytes) -> Point:
    """Decodes the `xy` encoding: two big-endian coordinates, both zero at infinity."""
    if not any(data):
        return Point(curve.name, None, None)
    size = curve.coordinate_bytes // curve.degree
    values = [int.from_bytes(data[at : at + size]) for at in range(0, len(data), size)]
    if curve.degree == 1:
        return Point(curve.name, *values)
    x1, x0, y1, y0 = values
    return Point(curve.name, (x0, x1), (y0, y1))


def xy_from_projective(curve: Curve, values: list[int], name: Callable[[int], str]) -> bytes:
    """The `xy` encoding of points as snarkjs has them: x, y and a z of 1, or 0, 1, 0 at infinity.

    In G2 each of the three is c0, then c1. name(i) is what a message calls point i.
    """
    degree, data = curve.degree, bytearray()
    size, zero, one = curve.coordinate_bytes // degree, [0] * degree, [1, 0][:degree]
    for index, first in enumerate(range(0, len(values), 3 * degree)):
        x, y, z = (values[at : at + degree] for at in range(first, first + 3 * degree, degree))
        if not all(0 <= value < curve.p for value in x + y):
            raise InputError(f"{name(index)} has a coordinate outside the field of {curve.name}")
        if z != one and (x, y, z) != (zero, one, zero):
            raise InputError(f"{name(index)} does not end in a z of 1, and is not infinity")
        data += b"".join((value * z[0]).to_bytes(size) for value in x[::-1] + y[::-1])
    return bytes(data)


def _coordinate_bytes(curve: Curve, coordinate: Any) -> bytes:
    """One coordinate in the `xy` encoding, which has c1 before c0."""
    if curve.degree == 1:
        return operator.index(coordinate).to_bytes(curve.coordinate_bytes)
    if not isinstance(coordinate, tuple) or len(coordinate) != curve.degree:
        raise TypeError
    size = curve.coordinate_bytes // curve.degree
    return b"".join(operator.index(part).to_bytes(size) for part in reversed(coordinate))


def as_points(points: Points | Iterable[Point], threads: int | None = 1) -> Points:
    """Checks and packs Point objects."""
    if isinstance(points, Points):
        return points
    is_collection = isinstance(points, Iterable) and not isinstance(points, str)
    listed = list(in_order(points, "points")) if is_collection else []
    if not listed or not all(isinstance(point, Point) for point in listed):
        raise InputError("points must come from read_points, or be one or more Point objects")
    return Points(_decode(listed, validate=True, threads=thread_count(threads)))


def _decode(points: list[Point], validate: bool, threads: int = 1) -> _native.Bases:
    curve = find_curve(points[0].curve)
    size = curve.coordinate_bytes
    data = bytearray()
    for index, point in enumerate(points):
        if point.curve != curve.name:
            raise InputError(f"point {index} is on {point.curve}, and point 0 on {curve.name}")
        if point.x is None and point.y is None:
            data += bytes(2 * size)
            continue
        try:
            data += _coordinate_bytes(curve, point.x) + _coordinate_bytes(curve, point.y)
        except (TypeError, OverflowError):
            hint = f": on {curve.name} it is a pair (c0, c1)" if curve.degree == 2 else ""
            raise InputError(f"point {index} has a coordinate outside the field{hint}") from None
    return _native.decode_points(
        curve.name, data, stride=2 * size, encoding="xy", validate=validate, threads=threads
    )
