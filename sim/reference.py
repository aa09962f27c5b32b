"""The curves in plain integers and affine coordinates, as an oracle for the tests.

It shares nothing with the library, the card or the generator but platform/curves.toml.
"""

import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import reduce
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

Point = tuple[Any, Any] | None
"""A pair of coordinates, which are integers or in G2 Pairs. None is the point at infinity."""


class Pair(NamedTuple):
    """c0 + c1 u with u^2 = -1. It has the operators that the curves use on integers."""

    c0: int
    c1: int

    def __add__(self, other: Any) -> "Pair":
        c0, c1 = (other, 0) if isinstance(other, int) else other
        return Pair(self.c0 + c0, self.c1 + c1)

    def __mul__(self, other: Any) -> "Pair":
        c0, c1 = (other, 0) if isinstance(other, int) else other
        return Pair(self.c0 * c0 - self.c1 * c1, self.c0 * c1 + self.c1 * c0)

    def __rmul__(self, other: Any) -> "Pair":
        return self.__mul__(other)

    def __neg__(self) -> "Pair":
        return self * -1

    def __sub__(self, other: Any) -> "Pair":
        return self.__add__(-other)

    def __mod__(self, p: int) -> "Pair":
        return Pair(self.c0 % p, self.c1 % p)

    def __pow__(self, exponent: int, p: int | None = None) -> "Pair":
        """A small positive power, or with `p` the inverse."""
        if p is None:
            return reduce(Pair.__mul__, [self] * exponent)
        return Pair(self.c0, -self.c1) * pow(self.c0**2 + self.c1**2, exponent, p)


@dataclass(frozen=True)
class Curve:
    """y^2 = x^3 + a x + b modulo p, with a generator of prime order r."""

    name: str
    p: int
    r: int
    a: int
    b: int | Pair
    generator: tuple[Any, Any]

    @property
    def eigenvalue(self) -> int | None:
        """What the endomorphism multiplies by, if there is one: the smaller cube root of unity."""
        if self.a != 0:
            return None
        powers = (pow(base, self.r // 3, self.r) for base in count(2))
        root = next(power for power in powers if power != 1)
        return min(root, root**2 % self.r)

    def contains(self, point: Point) -> bool:
        """Whether the point is on the curve, in the subgroup or not."""
        if point is None:
            return True
        x, y = point
        return bool((x**3 + self.a * x + self.b) % self.p == y**2 % self.p)

    def negate(self, point: Point) -> Point:
        """-P, which has the same x and the opposite y."""
        return None if point is None else (point[0], -point[1] % self.p)

    def add(self, left: Point, right: Point) -> Point:
        """The sum of two points, by the chord-and-tangent law."""
        if left is None or right is None:
            return left or right
        if left == self.negate(right):
            return None
        (x1, y1), (x2, y2) = left, right
        rise, run = (3 * x1**2 + self.a, 2 * y1) if left == right else (y2 - y1, x2 - x1)
        slope = rise * pow(run, -1, self.p) % self.p
        x = (slope**2 - x1 - x2) % self.p
        return x, (slope * (x1 - x) - y1) % self.p

    def multiply(self, scalar: int, point: Point) -> Point:
        """The point times any integer, which is not reduced, so the point may have any order."""
        if scalar < 0:
            return self.multiply(-scalar, self.negate(point))
        product: Point = None
        while scalar:
            if scalar & 1:
                product = self.add(product, point)
            scalar, point = scalar >> 1, self.add(point, point)
        return product

    def msm(self, scalars: Iterable[int], points: Iterable[Point]) -> Point:
        """The sum of the products, one by one. The two must be equally long."""
        products = (self.multiply(k, point) for k, point in zip(scalars, points, strict=True))
        return reduce(self.add, products, None)


def _declared() -> dict[str, Curve]:
    path = Path(__file__).resolve().parents[1] / "platform" / "curves.toml"
    by_id = {}
    for name, entry in tomllib.loads(path.read_text(encoding="utf-8")).items():
        p, r, a, b, x, y = (int(entry[key], 0) for key in ("p", "r", "a", "b", "gx", "gy"))
        by_id[entry["g1"]["id"]] = Curve(name, p, r, a, b, (x, y))
        if twist := entry.get("g2"):
            b2, x2, y2 = (Pair(*(int(n, 0) for n in twist[key])) for key in ("b", "gx", "gy"))
            by_id[twist["id"]] = Curve(f"{name}-g2", p, r, a, b2, (x2, y2))
    return {group.name: group for _, group in sorted(by_id.items())}


GROUPS = _declared()
G2 = {name: group for name, group in GROUPS.items() if isinstance(group.b, Pair)}
CURVES = {name: group for name, group in GROUPS.items() if name not in G2}
"""Each curve's G1."""
