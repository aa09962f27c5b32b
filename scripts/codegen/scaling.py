"""The map from a group's own curve to the one that a card adds on: 3 y^2 = alpha x^3 + beta."""

from itertools import count
from math import gcd

from .curves import Group
from .elements import Element


def parts(value: Element, g: Element) -> tuple[int, int]:
    """e0 and e1 with value = e0 + e1 g."""
    e1 = value.c1 * pow(g.c1, -1, value.p) % value.p
    return (value - g * e1).c0, e1


def scales(group: Group, alpha: Element, beta: Element) -> tuple[Element, Element]:
    """What x and y are multiplied by on their way to the card."""
    roots = _sixth_roots(alpha * alpha * beta / (group.b * 27), group.degree)
    if group.a or not roots:
        raise ValueError(f"{group.name} is not isomorphic to the curve of its card")
    unit = min(roots, key=lambda root: (root.c0, root.c1))
    return unit**2 * 3 / alpha, unit**3 * 3 / alpha


def _sixth_roots(value: Element, degree: int) -> list[Element]:
    """All of them in that extension of F_p, whose order must have few factors 2 and 3."""
    p = value.p
    order = p**degree - 1
    smooth = gcd(order, 6 ** order.bit_length())
    rest = order // smooth

    # This is a root but for a factor whose order divides `smooth`.
    guess = value ** pow(6, -1, rest)
    candidates = (Element(p, c0, degree - 1) ** rest for c0 in count(2))
    generator = next(
        each for each in candidates if all(each ** (smooth // n) != Element(p, 1) for n in (2, 3))
    )
    return [root for k in range(smooth) if (root := guess * generator**k) ** 6 == value]
