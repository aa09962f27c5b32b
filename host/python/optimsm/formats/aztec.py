"""A transcript of Aztec's Ignition ceremony."""

import hashlib
from collections.abc import Iterator

from ..curves import Curve
from ..errors import InputError
from .entry import Description
from .layouts import POWERS_G2, BinaryFormat, Layout, Section, integer_at, powers_in_g2
from .point_file import POWERS, Infinity, RecordFile
from .source import Source

_FIELD_BYTES = 4
_MANIFEST_BYTES = 7 * _FIELD_BYTES
_G1_COUNT, _G2_COUNT = 4, 5  # the places of these in the manifest
_CHECKSUM_BYTES = 64
_PIECE = 1 << 24


class Transcript(BinaryFormat):
    """A manifest, powers of tau in G1 and in G2, and a checksum."""

    name = "aztec"
    has_sections = True

    def layouts(self, source: Source, curve: Curve) -> Iterator[Layout]:
        """The one layout, whose manifest gives its length."""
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
        """Finds the section, once the checksum holds. A sealed transcript's must be named."""
        points = super().open(source, curve, section, count)
        _verify(source)
        layout = self.layout(source, curve)
        if not section and source.read(layout.first.offset, layout.stride) != layout.generator():
            raise InputError(
                "begins after the generator, as a sealed transcript does, so scalar 0 would "
                "multiply a higher power of tau. To use the points as they are stored, give "
                f"--section {points.section} (section=)"
            )
        return points

    def describe(self, source: Source, curve: Curve, threads: int) -> Description:
        """Gives the size of each section, once the checksum holds."""
        description = super().describe(source, curve, threads)
        _verify(source)
        return description


def _verify(source: Source) -> None:
    digest, end = hashlib.blake2b(), source.size - _CHECKSUM_BYTES
    for start in range(0, end, _PIECE):
        digest.update(source.read(start, min(_PIECE, end - start)))
    if digest.digest() != source.read(end, _CHECKSUM_BYTES):
        raise InputError("fails its BLAKE2b checksum, so it is damaged: download it again")
