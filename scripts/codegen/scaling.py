"""The map from a group's own curve to the one that a card adds on: 3 y^2 = alpha x^3 + beta."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import count
from math import gcd

from .curves import Curve, Group, groups
from .elements import Element

SECOND_LAYER_PRODUCTS = 5
"""The most products of two coordinates in one result of the adder's second layer."""


@dataclass(frozen=True)
class Equation:
    """The card's curve for one group."""

    alpha: int
    beta: tuple[int, int]
    """The pair (e0, e1) for which beta = e0 + e1 g."""


Equations = Mapping[int, Equation]
"""A form's equations, by the degree of the group's coordinates."""


def groups_of(curve: Curve) -> list[Group]:
    """G1, then G2 if the curve declares it."""
    own = (group for group in groups().values() if group.curve == curve)
    return sorted(own, key=lambda group: group.degree)


def units(p: int) -> list[Element]:
    """1, and the root of g^2 = g + 1 in which G2's coordinates are written as e0 + e1 g."""
    return [Element(p, 1), Element(p, 1, pow(-5, (p + 1) // 4, p)) * pow(2, -1, p)]


def parts(value: Element) -> tuple[int, int]:
    """e0 and e1 with value = e0 + e1 g."""
    _, g = units(value.p)
    e1 = value.c1 * pow(g.c1, -1, value.p) % value.p
    return (value - g * e1).c0, e1


def reaches(curve: Curve, equations: Equations) -> bool:
    """Whether the field has g, and scaling x and y takes each group to its equation."""
    one, g = units(curve.p)
    return g * g == g + one and all(
        _ratio(group, equations) ** ((curve.p**group.degree - 1) // 6) == one
        for group in groups_of(curve)
    )


def scales(group: Group, equations: Equations) -> tuple[Element, Element]:
    """What x and y are multiplied by on their way to the card."""
    roots = _sixth_roots(_ratio(group, equations), group.degree)
    if group.a or not roots:
        raise ValueError(f"{group.name} is not isomorphic to the curve of its card")
    unit = min(roots, key=lambda root: (root.c0, root.c1))
    factor = 3 * pow(equations[group.degree].alpha, -1, group.curve.p)
    return unit**2 * factor, unit**3 * factor


def most_products(equations: Equations) -> int:
    """The most products of two coordinates that either layer of the adder sums before a reduction.

    In G2 a joined part sums two products, and a product with g at most two parts.
    """

    def in_group(degree: int, equation: Equation) -> int:
        beta = abs(equation.beta[0]) + 2 * abs(equation.beta[1])
        first_layer = max(2 * beta, 3 + beta, 1 + beta + equation.alpha)
        return degree * max(first_layer, SECOND_LAYER_PRODUCTS)

    return max(in_group(*entry) for entry in equations.items())


def _ratio(group: Group, equations: Equations) -> Element:
    """The sixth power of the unit by which the group's curve is scaled."""
    equation, (one, g) = equations[group.degree], units(group.curve.p)
    beta = one * equation.beta[0] + g * equation.beta[1]
    return beta * equation.alpha**2 / (group.b * 27)


def _sixth_roots(value: Element, degree: int) -> list[Element]:
    """Every sixth root of `value` in F_p^degree. p^degree - 1 must have few factors 2 and 3."""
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
