"""A BN field as a tower over Z[w], for a cube root of one w. docs/arithmetic.md explains the form.

An element's coefficients (a0, a1, b0, b1) stand for a0 + a1 w + (b0 + b1 w) v.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import accumulate, product

from .curves import Curve, Group
from .scaling import Equation, most_products, reaches

COORD_BITS = (65, 65, 64, 64)
"""The signed bits of each coefficient of a coordinate."""

TABLE_BITS = (65, 64, 64, 63)
"""The signed bits of each coefficient in the table, where a coordinate has 256 bits."""

COEFFICIENTS = len(COORD_BITS)

DIGIT_BITS = 5
"""Address bits of a reduction's tables. A LUT's sixth input takes the sum that a table adds to."""

GUARD_BITS = 7
"""The bits that a quotient is summed with below its units."""

WEIGHT_SHIFT = 32
"""The fraction bits of a `QuotientRow.weight`."""

SEEDS = range(2**61, 5 * 10**18)
"""The seeds that these widths are chosen for."""

EQUATIONS = {1: Equation(1, (-3, 0)), 2: Equation(3, (0, 1))}
"""The card's curves, by the degree of the coordinates. rtl/tower knows just these constants."""


@dataclass(frozen=True)
class QuotientRow:
    """One table of a quotient: what a digit of the wide value adds to it."""

    source: int
    """The coefficient that the digit is of."""
    low: int
    """The digit's lowest bit."""
    signed: bool
    weight: int
    """What a digit of 1 adds, in units of 2^-(GUARD_BITS + WEIGHT_SHIFT)."""

    @property
    def digits(self) -> range:
        """The values that the digit can have."""
        least = -(2 ** (DIGIT_BITS - 1)) if self.signed else 0
        return range(least, least + 2**DIGIT_BITS)

    def entry(self, digit: int) -> int:
        """What the digit adds, rounded to units of 2^-GUARD_BITS."""
        return digit * self.weight + (1 << WEIGHT_SHIFT - 1) >> WEIGHT_SHIFT

    @property
    def largest(self) -> int:
        """The greatest magnitude of an entry."""
        return max(abs(self.entry(digit)) for digit in self.digits)


def suits(curve: Curve) -> bool:
    """Whether the curve's field can take this form, and its groups the card's equations."""
    if curve.family != "bn" or curve.seed is None or curve.seed not in SEEDS:
        return False
    return reaches(curve, EQUATIONS)


@dataclass(frozen=True)
class TowerForm:
    """The constants for a curve that `suits`, and the widths that its values need."""

    curve: Curve

    @property
    def seed(self) -> int:
        """x, with p = 36 x^4 + 36 x^3 + 24 x^2 + 6 x + 1."""
        return self.curve.seed or 0

    @property
    def w(self) -> int:
        """The residue of w, a root of w^2 + w + 1."""
        x, p = self.seed, self.curve.p
        return -(6 * x * x + 4 * x + 1) * pow(2 * x, -1, p) % p

    @property
    def v(self) -> int:
        """The residue of v, for which v^2 = 2 w^2 (1 - v)."""
        return -(4 + 2 * self.w) * self.seed % self.curve.p

    def endomorphism_power(self, group: Group) -> int:
        """The power of w, 1 or 2, by which the group's endomorphism multiplies x."""
        assert group.glv
        return [pow(self.w, power, self.curve.p) for power in range(3)].index(group.glv.beta)

    def value(self, element: Sequence[int]) -> int:
        """The residue that four coefficients stand for."""
        a0, a1, b0, b1 = element
        return (a0 + a1 * self.w + (b0 + b1 * self.w) * self.v) % self.curve.p

    @cached_property
    def zeros(self) -> list[list[int]]:
        """A basis of the elements that stand for 0. Each is long in one coefficient only."""
        x = self.seed
        zeros = [
            [6 * x, 0, 1, -1],
            [0, 6 * x, 1, 2],
            [-2, -1, 3 * x + 2, 1],
            [1, -1, -1, 3 * x + 1],
        ]
        if any(map(self.value, zeros)):
            raise ValueError(f"the prime of {self.curve.name} does not follow from its seed")
        return zeros

    @cached_property
    def inverse(self) -> list[list[Fraction]]:
        """Row k says how many of each zero add up to a 1 in coefficient k."""
        span = range(COEFFICIENTS)
        determinant = _determinant(self.zeros)
        return [[Fraction(_cofactor(self.zeros, i, k), determinant) for i in span] for k in span]

    @cached_property
    def wide_bits(self) -> int:
        """The signed bits that hold any coefficient before its reduction, in whole digits."""
        units = [[int(i == k) << COORD_BITS[k] - 1 for i in range(4)] for k in range(4)]
        terms = [_multiply(a, b) for a, b in product(units, repeat=2)]
        one_product = max(sum(map(abs, column)) for column in zip(*terms, strict=True))
        products = most_products(EQUATIONS)
        bits = (products * one_product).bit_length() + 1
        return -(-bits // DIGIT_BITS) * DIGIT_BITS

    @cached_property
    def quotient_rows(self) -> list[list[QuotientRow]]:
        """For each zero, the tables whose sum is its quotient, the narrowest first."""
        tables = [self._rows(zero) for zero in range(COEFFICIENTS)]
        errors = [self._error(zero, rows) for zero, rows in enumerate(tables)]
        for k, bits in enumerate(COORD_BITS):
            left = sum(error * abs(zero[k]) for error, zero in zip(errors, self.zeros, strict=True))
            if left >= 2 ** (bits - 1):
                raise ValueError(f"a reduced coefficient on {self.curve.name} outgrows {bits} bits")
        return tables

    def _rows(self, zero: int) -> list[QuotientRow]:
        """The tables of the digits that can move a quotient by a unit of its last guard bit."""
        rows = []
        for source, low in product(range(COEFFICIENTS), range(0, self.wide_bits, DIGIT_BITS)):
            share = self.inverse[source][zero] * 2 ** (low + GUARD_BITS)
            if abs(share) * 2**DIGIT_BITS >= 1:
                signed = low + DIGIT_BITS == self.wide_bits
                rows.append(QuotientRow(source, low, signed, round(share * 2**WEIGHT_SHIFT)))
        return sorted(rows, key=lambda row: row.largest)

    def _error(self, zero: int, rows: list[QuotientRow]) -> Fraction:
        """How far a quotient can lie from the exact one: its rounding, its tables', unread bits."""
        error = Fraction(1, 2)
        for row in rows:
            share = self.inverse[row.source][zero] * 2**row.low
            error += max(abs(Fraction(row.entry(d), 2**GUARD_BITS) - d * share) for d in row.digits)
        for source in range(COEFFICIENTS):
            unread = min((row.low for row in rows if row.source == source), default=self.wide_bits)
            error += abs(self.inverse[source][zero]) * 2**unread
        return error


def running_bounds(rows: Sequence[QuotientRow]) -> list[int]:
    """The greatest magnitude of a quotient's sum after each row. It starts at a half, to round."""
    return [(1 << GUARD_BITS - 1) + total for total in accumulate(row.largest for row in rows)]


def _multiply(left: Sequence[int], right: Sequence[int]) -> list[int]:
    """The product of two elements, unreduced."""

    def times(a: Sequence[int], b: Sequence[int]) -> list[int]:
        return [a[0] * b[0] - a[1] * b[1], a[0] * b[1] + a[1] * b[0] - a[1] * b[1]]

    low, high = times(left[:2], right[:2]), times(left[2:], right[2:])
    one, other = times(left[:2], right[2:]), times(left[2:], right[:2])
    folded = times(high, (-2, -2))  # v^2 = 2 w^2 (1 - v)
    return [low[k] + folded[k] for k in (0, 1)] + [one[k] + other[k] - folded[k] for k in (0, 1)]


def _cofactor(matrix: list[list[int]], row: int, column: int) -> int:
    minor = [line[:column] + line[column + 1 :] for line in matrix[:row] + matrix[row + 1 :]]
    return _determinant(minor) * (-1 if (row + column) % 2 else 1)


def _determinant(matrix: list[list[int]]) -> int:
    return sum(n * _cofactor(matrix, 0, k) for k, n in enumerate(matrix[0])) if matrix else 1
