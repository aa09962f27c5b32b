"""Derives the constants of host/src/pairing from a curve's twist, and proves their premises."""

from typing import NamedTuple

from .curves import Group
from .elements import Element

_LARGEST_XI = 16


class Tower(NamedTuple):
    """F_p^12 is F_p^2 with a root w of w^6 = xi + u."""

    xi: int
    twist_divides: bool
    """Whether the twist's b is the curve's divided by w^6, and not multiplied by it."""
    frobenius: Element
    """w^p / w."""


def tower(g2: Group) -> Tower:
    """Finds the F_p^12 over which G2's twist becomes the curve itself."""
    p = g2.curve.p
    b = Element(p, g2.curve.b)
    for sixth_power, twist_divides in ((b / g2.b, True), (g2.b / b, False)):
        if sixth_power.c1 == 1 and sixth_power.c0 <= _LARGEST_XI:
            is_root = (sixth_power ** ((p * p - 1) // n) == Element(p, 1) for n in (2, 3))
            if p % 6 == 1 and not any(is_root):
                return Tower(sixth_power.c0, twist_divides, sixth_power ** (p // 6))
    raise ValueError(f"{g2.name} is not a sextic twist by a small integer plus u")


def miller_length(g2: Group) -> int:
    """The length of the optimal ate pairing's loop.

    Raises ValueError unless the final exponent is the one that ate.hpp computes.
    """
    p, r, z = g2.curve.p, g2.curve.r, g2.curve.seed or 0
    if g2.curve.family == "bn":
        shared = 36 * z**3 + 18 * z**2 + 12 * z
        hard = p**3 + (6 * z**2 + 1) * p**2 + (1 - shared) * p - (shared + 12 * z**2 + 6 * z + 2)
        length, is_signed_as_assumed = 6 * z + 2, z > 0
    else:
        hard = (1 - z) // 3 * (1 - z) * (z + p) * (z**2 + p**2 - 1) + 1
        length, is_signed_as_assumed = -z, z < 0
    if not is_signed_as_assumed or hard * r != p**4 - p**2 + 1:
        raise ValueError(f"the pairing is not written for the family and seed of {g2.curve.name}")
    return length
