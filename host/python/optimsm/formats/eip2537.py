"""The input of Ethereum's MSM precompiles: records of a point and its scalar."""

from collections.abc import Iterator

from .. import scalars
from ..curves import Curve
from ..errors import InputError
from .arrays import uneven
from .entry import ScalarFormat
from .layouts import BinaryFormat, Layout, Section
from .source import Source

_SCALAR_BYTES = 32


class Points(BinaryFormat):
    """The points of the records."""

    name = "eip2537"

    def layouts(self, source: Source, curve: Curve) -> Iterator[Layout]:
        """The one layout, with a scalar between two points."""
        if source.size == 0:
            raise InputError("is empty, and an EIP-2537 input has at least one record")
        for compressed, point_bytes in self.strides(curve):
            stride = point_bytes + _SCALAR_BYTES
            size = -(-source.size // stride)
            complaint = uneven(source, stride, "EIP-2537 records", "record")
            sections: dict[str | None, Section] = {None: Section(0, size)}
            length = size * stride
            yield Layout(curve, self.name, compressed, sections, length, complaint, _SCALAR_BYTES)


class Scalars(ScalarFormat):
    """The scalars of the records, which the precompile takes modulo r."""

    name = Points.name
    needs_curve = True
    beside_points = True

    def fits(self, source: Source, curve: Curve) -> bool:
        """Whether the file is whole records, whose first points are on the curve."""
        return Points().fitting(source, curve) is not None

    def read(self, source: Source, curve: Curve, reduce: bool) -> scalars.Scalars:
        """Decodes the scalars, and reduces them whatever `reduce` says."""
        stride = Points().layout(source, curve).stride
        values = source.read(stride - _SCALAR_BYTES, source.size)
        return scalars.decode(
            curve, values, _SCALAR_BYTES, stride=stride, big_endian=True, reduce=True
        )
