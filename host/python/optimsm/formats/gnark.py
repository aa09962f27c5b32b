"""What gnark and gnark-crypto write."""

from collections.abc import Iterator

from ..curves import Curve
from ..errors import InputError
from .arrays import Count, PointVector, ScalarVector, as_setup
from .layouts import G2_DEGREES, POWERS_G2, Layout, Section, powers_in_g2
from .point_file import POWERS
from .source import Source

_COUNT = Count(4, "big")
_DUMP_COUNT = Count(8, "little")
_DUMP_MARKER = (0xDEADBEEF).to_bytes(8, "little")
_LONGEST_VERIFYING_KEY = 1 << 16


class Points(PointVector):
    """A vector of points, from an Encoder."""

    name = "gnark"
    count = _COUNT
    is_written = True


class Setup(PointVector):
    """A kzg.SRS, from WriteTo, WriteRawTo or WriteDump."""

    name = "gnark-srs"
    has_sections = True
    count = _COUNT

    def layouts(self, source: Source, curve: Curve) -> Iterator[Layout]:
        """A dump's layout, with the verifying key first, and the others, with that key last."""
        marker = source.head(_LONGEST_VERIFYING_KEY).find(_DUMP_MARKER)
        if marker >= 0:
            start = marker + len(_DUMP_MARKER)
            powers = Section(start + _DUMP_COUNT.width, _DUMP_COUNT.at(source, start))
            length = _DUMP_COUNT.skip(source, start, 2 * curve.coordinate_bytes)
            in_g2 = powers_in_g2(0, 2, (self.encoding, False))
            yield Layout(curve, "montgomery", False, {POWERS: powers, POWERS_G2: in_g2}, length)
        for vector in super().layouts(source, curve):
            for degree in G2_DEGREES:
                # Two points of G2 and one of G1. Then come the lines of a pairing, eight
                # coordinates of G2 a step, in a number that depends on the release.
                length = vector.length + (2 * degree + 1) * vector.stride
                if source.size > length:
                    length = source.size + (length - source.size) % (
                        8 * degree * curve.coordinate_bytes
                    )
                yield as_setup(vector, powers_in_g2(vector.length, 2), length)


class Scalars(ScalarVector):
    """A vector of scalars."""

    name = "gnark"
    count = _COUNT
    big_endian = True
    is_written = True


class Witness(ScalarVector):
    """What Witness.MarshalBinary writes: the counts of public and secret values, and a vector."""

    name = "gnark-witness"
    count = _COUNT
    big_endian = True
    offset = 2 * _COUNT.width

    def start(self, source: Source, curve: Curve) -> int:
        """The end of the three counts. Refuses counts that disagree."""
        start = super().start(source, curve)
        if _COUNT.at(source) + _COUNT.at(source, _COUNT.width) != _COUNT.at(source, self.offset):
            raise InputError("its counts of public and secret values do not add up to its vector's")
        return start
