"""What arkworks's CanonicalSerialize writes."""

from collections.abc import Iterator
from dataclasses import replace

from ..curves import Curve
from . import halo2
from .arrays import Count, PointVector, ScalarVector, as_setup
from .layouts import G2_DEGREES, Layout, powers_in_g2
from .source import Source

_COUNT = Count(8, "little")
_KEY_BYTES = 8


class Points(PointVector):
    """A vector of points."""

    name = "arkworks"
    count = _COUNT
    is_written = True

    def doubt(self, source: Source, curve: Curve) -> str | None:
        """Doubts compressed points on a curve where halo2curves gives their bytes to others."""
        return halo2.lookalike(curve, self.name) if self.layout(source, curve).compressed else None


class OldPoints(PointVector):
    """A vector of points from before version 0.4, which encoded BLS12-381 as any other curve."""

    name = "arkworks-0.3"
    count = _COUNT


class Setup(PointVector):
    """A vector of powers of tau, then one in G2; or ark-poly-commit's UniversalParams."""

    name = "arkworks-setup"
    has_sections = True
    count = _COUNT

    def layouts(self, source: Source, curve: Curve) -> Iterator[Layout]:
        """The layouts of both kinds of setup, which differ in what follows the powers."""
        for vector in super().layouts(source, curve):
            complaint = f"is cut short or has bytes to spare: no {self.name} has its length"
            setup, end = replace(vector, complaint=complaint), vector.length
            for degree in G2_DEGREES:
                g2 = degree * vector.stride
                powers = powers_in_g2(end + _COUNT.width, _COUNT.at(source, end))
                yield as_setup(setup, powers, _COUNT.skip(source, end, g2))
                # A map of hiding powers, two points of G2, and a map of negative powers in G2.
                pair = _COUNT.skip(source, end, _KEY_BYTES + vector.stride)
                length = _COUNT.skip(source, pair + 2 * g2, _KEY_BYTES + g2)
                yield as_setup(setup, powers_in_g2(pair, 2), length)


class Scalars(ScalarVector):
    """A vector of scalars."""

    name = "arkworks"
    count = _COUNT
    big_endian = False
    is_written = True
