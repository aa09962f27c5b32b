"""A transcript of Aztec's Ignition ceremony."""

from collections.abc import Iterator

from ..curves import Curve
from ..errors import warn
from .layouts import POWERS, POWERS_G2, BinaryFormat, Layout, Section, integer_at, powers_in_g2
from .point_file import Infinity, RecordFile
from .source import Source

_FIELD_BYTES = 4
_MANIFEST_BYTES = 7 * _FIELD_BYTES
_G1_COUNT, _G2_COUNT = 4, 5  # the places of these in the manifest
_CHECKSUM_BYTES = 64


class Transcript(BinaryFormat):
    """A manifest, powers of tau in G1 and in G2, and a checksum."""

    name = encoding = "aztec"
    has_sections = True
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
            in_g2 = powers_in_g2(_MANIFEST_BYTES + g1 * stride, g2)
            yield Layout(curve, self.name, compressed, {POWERS: powers, POWERS_G2: in_g2}, length)

    def open(
        self, source: Source, curve: Curve, section: str | None, count: int | None
    ) -> RecordFile:
        """The points as they are stored."""
        points = super().open(source, curve, section, count)
        layout = self.layout(source, curve)
        if source.read(layout.first.offset, layout.stride) != layout.generator():
            warn(
                f"{source.name}: begins after the generator, as a sealed transcript does, so "
                "scalar 0 multiplies a higher power of tau"
            )
        return points
