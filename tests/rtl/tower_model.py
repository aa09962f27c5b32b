"""The blocks of rtl/tower on Python's integers. An element is its four coefficients."""

from fractions import Fraction
from functools import cache
from itertools import product

from card_form import TOWER_BITS, ZEROS, signed
from seed_model import combine

WIDE_BITS = 135
DIGIT_BITS = 5
GUARD_BITS = 7


def times_w(a):
    return [-a[1], a[0] - a[1], -a[3], a[2] - a[3]]


def times_v(a):
    """An element times v, where v^2 = 2 w^2 (1 - v)."""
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
