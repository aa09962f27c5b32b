"""The adder of rtl/cross on Python's integers, over the model of either form.

An element is a list of coefficients, and a value a list of elements: one in G1, three in G2.
"""

import random
from collections.abc import Callable
from dataclasses import dataclass

import seed_model
import tower_model
from card_form import EQUATIONS, TOWER_BITS, pack_tower, unpack_tower
from seed_model import combine


def extreme(bits):
    top = 2 ** (bits - 1)
    return random.choice((-top, -top, top - 1, top - 1, -1, 0, random.randrange(-top, top)))


def mix(*terms):
    """The sum of (factor, value) pairs."""
    return [combine(*((f, value[k]) for f, value in terms)) for k in range(len(terms[0][1]))]


def with_sum(e0, e1):
    return [e0, e1, combine((1, e0), (1, e1))]


def join(m):
    """A product's parts from the products of its factors' parts, where g^2 = g + 1."""
    if len(m) == 1:
        return m
    cross = combine((1, m[2]), (-1, m[0]), (-1, m[1]))
    return with_sum(combine((1, m[0]), (1, m[1])), combine((1, cross), (1, m[1])))


def times_constant(e, in_g1):
    return mix((in_g1, e)) if len(e) == 1 else with_sum(e[1], combine((1, e[0]), (1, e[1])))


@dataclass(frozen=True)
class Form:
    name: str
    widths: tuple[int, ...]
    """The bits of each coefficient of a coordinate."""
    wide_bits: int
    multiply: Callable
    reduce: Callable

    def pack(self, element):
        return pack_tower(element, self.widths)

    def unpack(self, word):
        return unpack_tower(word, self.widths)

    def dot(self, *terms):
        """The sum of (factor, value, value) products."""
        return mix(*((factor, join([*map(self.multiply, a, b)])) for factor, a, b in terms))

    def reduced(self, *terms):
        parts = [self.reduce(part) for part in mix(*terms)]
        assert all(self.unpack(self.pack(part)) == part for part in parts), (
            "a coefficient overflows"
        )
        return parts

    def second_layer(self, plus, minus, s, t, xz, yz):
        xy, xx = mix((1, s), (-1, plus)), mix((1, t), (-1, minus))
        return [
            self.reduced((1, self.dot((1, xy, minus), (-1, yz, xz)))),
            self.reduced((1, self.dot((1, plus, minus), (1, xx, xz)))),
            self.reduced((1, self.dot((1, yz, plus), (1, xx, xy)))),
        ]

    def add(self, a, b):
        """Renes, Costello and Batina's twelve products, with the card's reductions."""
        (x1, y1, z1), (x2, y2, z2) = a, b
        alpha, e0, e1 = EQUATIONS[self.name, len(x1)]

        def times_beta(e):
            return mix((e0, e), (e1, times_constant(e, 0)))

        yy, zz_beta = self.dot((1, y1, y2)), times_beta(self.dot((1, z1, z2)))
        plus, minus = self.reduced((1, yy), (1, zz_beta)), self.reduced((1, yy), (-1, zz_beta))
        s = self.reduced((1, self.dot((1, x1, y2), (1, x2, y1))), (1, yy), (1, zz_beta))
        t = self.reduced((1, self.dot((alpha, x1, x2))), (1, yy), (-1, zz_beta))
        xz = self.reduced((1, times_beta(self.dot((1, x1, z2), (1, x2, z1)))))
        yz = self.reduced((1, self.dot((1, y1, z2), (1, y2, z1))))
        return self.second_layer(plus, minus, s, t, xz, yz)


FORMS = {
    "seed": Form("seed", (64,) * 6, seed_model.WIDE_BITS, seed_model.product, seed_model.reduce),
    "tower": Form(
        "tower", TOWER_BITS, tower_model.WIDE_BITS, tower_model.multiply, tower_model.reduce
    ),
}
