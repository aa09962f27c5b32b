"""The blocks of rtl/tower on Python's integers.

An element is its four coefficients, and a value is a list of elements: one in G1, three in G2.
"""

import random
from fractions import Fraction
from functools import cache
from itertools import product

from card_form import TOWER_BITS, ZEROS, signed
from seed_model import combine

WIDE_BITS = 135
DIGIT_BITS = 5
GUARD_BITS = 7


def extreme(bits):
    top = 2 ** (bits - 1)
    return random.choice((-top, -top, top - 1, top - 1, -1, 0, random.randrange(-top, top)))


def times_w(a):
    return [-a[1], a[0] - a[1], -a[3], a[2] - a[3]]


def times_v(a):
    """v^2 = 2 w^2 (1 - v)"""
    return combine((1, [0, 0, *a[:2]]), (2, times_w(times_w([*a[2:], -a[2], -a[3]]))))


def multiply(a, b):
    return combine(*zip(b, (a, times_w(a), times_v(a), times_w(times_v(a))), strict=True))


@cache
def _shares(source):
    """How many of each zero add up to a 1 in one coefficient, by Gauss's elimination."""
    rows = [[*(Fraction(zero[k]) for zero in ZEROS), int(k == source)] for k in range(4)]
    for i, k in product(range(4), repeat=2):
        if k != i:
            rows[k] = combine((1, rows[k]), (-rows[k][i] / rows[i][i], rows[i]))
    return [row[4] / row[k] for k, row in enumerate(rows)]


@cache
def _entries(source, low, digit):
    """What a digit adds to each quotient. One that cannot add a whole unit has no table."""
    units = [share * 2 ** (low + GUARD_BITS) for share in _shares(source)]
    return [round(digit * unit) if abs(unit) * 2**DIGIT_BITS >= 1 else 0 for unit in units]


def reduce(wide):
    assert all(c == signed(c, WIDE_BITS) for c in wide)
    entries = [
        _entries(source, low, c >> low if low + DIGIT_BITS == WIDE_BITS else (c >> low) % 32)
        for (source, c), low in product(enumerate(wide), range(0, WIDE_BITS, DIGIT_BITS))
    ]
    sums = map(sum, zip(*entries, strict=True))
    quotients = [total + 2 ** (GUARD_BITS - 1) >> GUARD_BITS for total in sums]
    rest = combine((1, wide), *((-q, zero) for q, zero in zip(quotients, ZEROS, strict=True)))
    assert all(c == signed(c, bits) for c, bits in zip(rest, TOWER_BITS, strict=True))
    return rest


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


def times(a, b):
    return join([multiply(left, right) for left, right in zip(a, b, strict=True)])


def times_beta(e):
    return mix((-3, e)) if len(e) == 1 else with_sum(e[1], combine((1, e[0]), (1, e[1])))


def dot(*terms):
    """The sum of (factor, value, value) products."""
    return mix(*((factor, times(left, right)) for factor, left, right in terms))


def reduced(*terms):
    return [reduce(part) for part in mix(*terms)]


def second_layer(plus, minus, s, t, xz, yz):
    xy, xx = mix((1, s), (-1, plus)), mix((1, t), (-1, minus))
    return [
        reduced((1, dot((1, xy, minus), (-1, yz, xz)))),
        reduced((1, dot((1, plus, minus), (1, xx, xz)))),
        reduced((1, dot((1, yz, plus), (1, xx, xy)))),
    ]


def add(a, b):
    """Renes, Costello and Batina's twelve products, with the card's reductions."""
    (x1, y1, z1), (x2, y2, z2) = a, b
    alpha = 1 if len(x1) == 1 else 3
    yy, zz_beta = times(y1, y2), times_beta(times(z1, z2))
    plus, minus = reduced((1, yy), (1, zz_beta)), reduced((1, yy), (-1, zz_beta))
    s = reduced((1, dot((1, x1, y2), (1, x2, y1))), (1, yy), (1, zz_beta))
    t = reduced((alpha, times(x1, x2)), (1, yy), (-1, zz_beta))
    xz = reduced((1, times_beta(dot((1, x1, z2), (1, x2, z1)))))
    yz = reduced((1, dot((1, y1, z2), (1, y2, z1))))
    return second_layer(plus, minus, s, t, xz, yz)
