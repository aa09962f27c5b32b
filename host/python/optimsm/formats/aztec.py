"""A transcript of Aztec's Ignition ceremony."""

from collections.abc import Iterator

from ..curves import Curve
from ..errors import warn
from .layouts import POWERS, BinaryFormat, Layout, Section, integer_at
from .point_file import Infinity, RecordFile
from .source import Source

_FIELD_BYTES = 4
_MANIFEST_BYTES = 7 * _FIELD_BYTES
_G1_COUNT, _G2_COUNT = 4, 5  # the places of these in the manifest
_CHECKSUM_BYTES = 64


class Transcript(BinaryFormat):
    """A manifest, powers of tau in G1 and in G2, and a checksum."""

    name = encoding = "aztec"
    forms = (False,)

    def layouts(self, source: Source, curve: Curve) -> Iterator[Layout]:
        """There is one."""
        g1, g2 = (
            integer_at(source, place * _FIELD_BYTES, _FIELD_BYTES, "big")
            for place in (_G1_COUNT, _G2_COUNT)
        )
        powers = Section(_MANIFEST_BYTES, g1, infinity=Infinity.IMPOSSIBLE)
        for compressed, stride in self.strides(curve):
            length = _MANIFEST_BYTES + (g1 + 2 * g2) * stride + _CHECKSUM_BYTES
            yield Layout(curve, self.name, compressed, {POWERS: powers}, length)

    def open(
        self, source: Source, curve: Curve, section: str | None, count: int | None
    ) -> RecordFile:
        """The points as they are stored."""
        points = super().open(source, curve, section, count)
        if source.read(points.offset, points.stride) != self.layout(source, curve).generator():
            warn(
                f"{source.name}: begins after the generator, as a sealed transcript does, so "
                "scalar 0 multiplies a higher power of tau"
            )
        return points
