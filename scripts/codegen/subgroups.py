"""Proves the premises of the tests in host/src/curve/subgroup.hpp, and derives their constants."""

from math import gcd, isqrt

from .curves import Group
from .elements import Element


def _require(group: Group, *premises: bool) -> None:
    if not all(premises):
        raise ValueError(f"the test {group.subgroup_test!r} does not decide who is in {group.name}")


def prove_prime_order(group: Group) -> None:
    """Raises unless Hasse's bound leaves the group no room for a cofactor."""
    size = group.curve.p**group.degree
    _require(group, 2 * group.curve.r > size + 3 + 2 * isqrt(size))


def seed_power(group: Group) -> int:
    """The k for which the endomorphism multiplies a BLS curve's G1 by z^k - 1."""
    curve = group.curve
    assert group.glv and curve.seed
    power = {"bls12": 2, "bls24": 4}[curve.family]
    eigenvalue = curve.seed**power - 1
    order = curve.p - curve.seed  # the trace of a BLS curve is z + 1
    _require(
        group,
        eigenvalue == group.glv.eigenvalue,
        eigenvalue**2 + eigenvalue + 1 == curve.r,
        order % curve.r**2 != 0,
    )
    return power


def psi_factors(group: Group) -> tuple[Element, Element]:
    """What psi multiplies the conjugates of x and y by, so that it multiplies G2 by p.

    The test asks whether f(psi) P = 0, for a polynomial f with the root p modulo r. All points over
    F_p^2 have g(psi) P = 0, where g = X^4 - X^2 + 1. So the order of a point that passes divides
    the degrees of f(psi) and of g(psi), whose common divisor must be r. Of the points of order r,
    g(psi) vanishes on G2 alone, because the other eigenvalue of psi is 1.
    """
    p, r, seed = group.curve.p, group.curve.r, abs(group.curve.seed or 0)
    f = {"bls12": [seed, 1], "bn": [seed + 1, seed, seed, -2 * seed]}[group.curve.family]
    image = group.multiple(p % r)
    assert image
    x, y = (new / old.conjugate for new, old in zip(image, group.generator, strict=True))
    trace = (p + 1 + r // 2) % r - r // 2  # by the eigenvalue p, and Hasse's bound

    def degree(polynomial: list[int]) -> int:
        u, v = 0, 0  # u + v psi, where psi^2 = trace psi - p
        for coefficient in reversed(polynomial):
            u, v = coefficient - v * p, u + v * trace
        return u * u + u * v * trace + v * v * p

    _require(
        group,
        p % 4 == 3 and r * r > 16 * p and not group.a,
        y * y == x * x * x and y * y * group.b.conjugate == group.b,  # psi keeps to the curve
        (x.norm**2 + x.norm + 1) % p == 0 and y.norm == p - 1,  # psi^2 has order 6
        sum(coefficient * p**i for i, coefficient in enumerate(f)) % r == 0,
        gcd(degree(f), degree([1, 0, -1, 0, 1])) == r,
    )
    return x, y
