"""The constants by which the host takes a stored residue into the tower, a piece at a time.

host/src/backends/fpga/forms/tower.hpp explains the method, and what a place is.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import floor
from typing import NamedTuple

from .tower_form import COORD_BITS, TABLE_BITS, TowerForm

PIECE_BITS = 51
PLACE_BITS = 64
"""The place of a `Worth` lies in [0, 1), and is rounded down to this many bits."""


class Worth(NamedTuple):
    """The short element that a piece of 1 stands for."""

    coefficients: list[int]
    places: list[int]


@dataclass(frozen=True)
class TowerPieces:
    """The host's constants for one tower."""

    tower: TowerForm

    def __post_init__(self) -> None:
        self._check_bounds()

    @property
    def count(self) -> int:
        """The pieces of a residue."""
        return -(-self.tower.curve.p.bit_length() // PIECE_BITS)

    @cached_property
    def zeros(self) -> list[list[int]]:
        """A basis of all elements that stand for 0, of which the card's zeros span only a part.

        It lists the slanted and the level zero of the coefficients a, then those of b.
        """
        zeros = []
        for level, turned in (self.tower.zeros[:2], self.tower.zeros[2:]):
            zeros += [[(2 * m + n) // 3 for m, n in zip(level, turned, strict=True)], level]
        if any(map(self.tower.value, zeros)):
            raise ValueError(f"the tower of {self.tower.curve.name} has no slanted zeros")
        return zeros

    def worths(self, factor: int) -> list[Worth]:
        """What each piece of a stored residue adds to `factor` times the plain residue."""
        curve = self.tower.curve
        plain = factor * pow(curve.montgomery(1), -1, curve.p)
        return [self._worth((plain << PIECE_BITS * i) % curve.p) for i in range(self.count)]

    def _places(self, element: Sequence[int]) -> list[Fraction]:
        def multiple(zero: int) -> Fraction:
            shares = zip(element, self.tower.inverse, strict=True)
            return sum((c * row[zero] for c, row in shares), Fraction())

        # A slanted zero is 2/3 of a level one, and 1/3 of the card's next.
        return [
            place
            for level, turned in ((multiple(k), multiple(k + 1)) for k in (0, 2))
            for place in (3 * turned, level - turned / 2)
        ]

    def _worth(self, residue: int) -> Worth:
        element = [residue, 0, 0, 0]
        for index, zero in enumerate(self.zeros):
            quotient = floor(self._places(element)[index])
            element = [c - quotient * z for c, z in zip(element, zero, strict=True)]
        return Worth(element, [floor(place * 2**PLACE_BITS) for place in self._places(element)])

    def _check_bounds(self) -> None:
        """Raises unless every rounded element fits the table, and the card once it is prepared."""
        terms = 4 * self.count  # in the last part of G2, which sums two parts of two components
        reach = Fraction(1, 2) + Fraction(terms << PIECE_BITS, 2**PLACE_BITS)
        sides: list[list[Fraction]] = []  # the element at a 1 in each place
        for slanted, level in (self.zeros[:2], self.zeros[2:]):
            sides.append([m - Fraction(n, 2) for m, n in zip(slanted, level, strict=True)])
            sides.append([Fraction(n) for n in level])

        # Times w or w^2, (c0, c1) is (-c1, c0 - c1) or (c1 - c0, -c0).
        bounded = [([side[k] for side in sides], bits) for k, bits in enumerate(TABLE_BITS)]
        for k in (0, 2):
            bits = min(COORD_BITS[k : k + 2])
            for f0, f1 in ((1, 0), (0, 1), (1, -1)):
                bounded.append(([f0 * side[k] + f1 * side[k + 1] for side in sides], bits))
        if any(reach * sum(map(abs, row)) >= 2 ** (bits - 1) for row, bits in bounded):
            raise ValueError(f"a coefficient in the table of {self.tower.curve.name} does not fit")
