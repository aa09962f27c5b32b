"""A BLS12 field as polynomials in the curve's seed. docs/arithmetic.md explains the form."""

from dataclasses import dataclass
from functools import cached_property
from itertools import product

from .curves import Curve, Group
from .scaling import SECOND_LAYER_PRODUCTS, Equation, most_products, reaches

Polynomial = list[int]
"""A polynomial's coefficients, lowest power first."""

COEFFICIENTS = 6
COEFFICIENT_BITS = 64
PRODUCT_COEFFICIENTS = 2 * COEFFICIENTS - 1

COLUMN_BITS = 16
SEED_SHIFT = 48
"""The form needs a seed of magnitude X = 2^COLUMN_BITS + K 2^SEED_SHIFT."""

SHRINK_BITS = 80
"""The power of two by which a folded product is divided."""

FOLDED_BELOW = 3
"""The coefficients of a product that are folded away at its low end. The rest go at the top."""

EQUATIONS = {1: Equation(1, (-4, 0)), 2: Equation(1, (0, -2))}
"""The card's curves, by the degree of the coordinates. rtl/seed knows just these constants."""


def suits(curve: Curve) -> bool:
    """Whether the curve's field can take this form, and its groups the card's equations."""
    seed = curve.seed if curve.family == "bls12" else None
    is_sparse = seed is not None and seed < 0 and -seed % 2**SEED_SHIFT == 2**COLUMN_BITS
    return is_sparse and bool(SeedForm(curve).top_shifts) and reaches(curve, EQUATIONS)


@dataclass(frozen=True)
class SeedForm:
    """The constants for a curve that `suits`, and the widths that its values need."""

    curve: Curve

    @property
    def seed(self) -> int:
        """X, the magnitude of the curve's seed."""
        return abs(self.curve.seed or 0)

    @cached_property
    def top_shifts(self) -> dict[str, int]:
        """Shifts with K = 1 + (2^inner - 1) (2^outer - 1) 2^low. Empty if there are none."""
        for inner, outer, low in product(range(1, COEFFICIENT_BITS - SEED_SHIFT), repeat=3):
            if 1 + ((2**inner - 1) * (2**outer - 1) << low) == self.seed >> SEED_SHIFT:
                return {"InnerShift": inner, "OuterShift": outer, "LowShift": low}
        return {}

    def encode(self, value: int, count: int = COEFFICIENTS) -> Polynomial:
        """The integer's digits in base X, each of magnitude at most X / 2."""
        half = self.seed // 2
        biased = value + sum(half * self.seed**power for power in range(count))
        return [biased // self.seed**power % self.seed - half for power in range(count)]

    @cached_property
    def modulus(self) -> Polynomial:
        """E, with E(X) = 3p. Its first and last coefficients are 1."""
        return self.encode(3 * self.curve.p, COEFFICIENTS + 1)

    def _divide(self, dividend: Polynomial, below: int) -> tuple[Polynomial, Polynomial]:
        """q and r with dividend = q E + r X^below, where r has COEFFICIENTS coefficients."""
        rest, quotient = list(dividend), [0] * (len(dividend) - COEFFICIENTS)
        for power in [*range(below), *reversed(range(below, len(quotient)))]:
            quotient[power] = rest[power if power < below else power + COEFFICIENTS]
            for offset, factor in enumerate(self.modulus):
                rest[power + offset] -= quotient[power] * factor
        return quotient, rest[below : below + COEFFICIENTS]

    @cached_property
    def _folded_powers(self) -> list[tuple[Polynomial, Polynomial]]:
        powers = range(PRODUCT_COEFFICIENTS)
        return [self._divide([int(k == power) for k in powers], FOLDED_BELOW) for power in powers]

    @property
    def quotient_factors(self) -> list[list[int]]:
        """Row j gives coefficient j of the fold's quotient from those of the product."""
        return _transposed([quotient for quotient, _ in self._folded_powers])

    @property
    def remainder_factors(self) -> list[list[int]]:
        """Row k gives coefficient k of the fold from the quotient's, and the one that it keeps."""
        modulus = dict(enumerate(self.modulus))
        return [
            [*(-modulus.get(FOLDED_BELOW + k - j, 0) for j in range(COEFFICIENTS - 1)), 1]
            for k in range(COEFFICIENTS)
        ]

    @property
    def beta_factors(self) -> list[list[int]]:
        """Row k gives coefficient k of beta x from those of x."""
        assert self.curve.glv
        beta, p = self.curve.glv.beta, self.curve.p
        digits = self.encode(min(beta, beta - p, key=abs))
        return _transposed([self._divide([0] * k + digits, 0)[1] for k in range(COEFFICIENTS)])

    def table_factor(self, group: Group) -> int:
        """What the table's x is multiplied by, for rtl/seed/ec_prepare.sv to undo.

        G2's endomorphism is the square of G1's, so its table holds the points' images.
        """
        assert self.curve.glv and group.glv
        turn = 1 if group.degree == 1 else group.glv.beta
        if pow(self.curve.glv.beta, group.degree, self.curve.p) != group.glv.beta:
            raise ValueError(f"the card cannot make the endomorphism of {group.name}")
        return turn << COLUMN_BITS

    @cached_property
    def growth(self) -> int:
        """The most products of two coefficients in one coefficient of a folded product."""
        terms = [min(k + 1, PRODUCT_COEFFICIENTS - k) for k in range(PRODUCT_COEFFICIENTS)]
        rows = _transposed([remainder for _, remainder in self._folded_powers])
        return max(sum(abs(f) * n for f, n in zip(row, terms, strict=True)) for row in rows)

    @property
    def widths(self) -> dict[str, int]:
        """The bits of a coefficient at each step of the adder, with its sign."""
        term = 4 ** (COEFFICIENT_BITS - 1)
        beta = max(sum(map(abs, row)) for row in self.beta_factors)
        largest = {
            "ProductBits": COEFFICIENTS * 4 * term,  # both factors may be sums of two
            "FoldBits": self.growth * 4 * term,
            "JoinBits": 2 * SECOND_LAYER_PRODUCTS * self.growth * term,  # a join sums two
            "WideBits": most_products(EQUATIONS) * self.growth * term,
            "BetaBits": beta << COEFFICIENT_BITS - 1,
        }
        widths = {name: value.bit_length() + 1 for name, value in largest.items()}
        left = max(widths["WideBits"] - SHRINK_BITS, widths["BetaBits"] - COLUMN_BITS)
        if 2**left + self.seed // 2 >= 2 ** (COEFFICIENT_BITS - 1):
            raise ValueError(f"a coefficient on {self.curve.name} outgrows {COEFFICIENT_BITS} bits")
        return widths


def _transposed(rows: list[list[int]]) -> list[list[int]]:
    return [list(column) for column in zip(*rows, strict=True)]
