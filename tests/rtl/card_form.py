"""Points of a reference group, to and from the bits that the card computes on.

Written from docs/arithmetic.md, and shares nothing with the generator or the host. A value is a
list of parts: one in G1, and three in G2.
"""

import random
from functools import cache
from itertools import count
from math import gcd

from pipeline import pack, unpack
from reference import CURVES, Pair

SEED = 0xD201000000010000
"""The magnitude of BLS12-381's seed."""

SEED_BETA = (1, 1, 0, -3, -3, -1)
"""The digits of the cube root of one by which G1's endomorphism multiplies x."""

ONE = Pair(1, 0)
EQUATIONS = {
    ("tower", 1): (1, -3, 0),
    ("tower", 3): (3, 0, 1),
    ("seed", 1): (1, -4, 0),
    ("seed", 3): (1, 0, -2),
}
"""alpha, and e0 and e1 of beta, by the form and the parts of a value."""

BN_SEED = 0x44E992B44A6909F1
BN_P = CURVES["bn254"].p
W = -(6 * BN_SEED**2 + 4 * BN_SEED + 1) * pow(2 * BN_SEED, -1, BN_P) % BN_P
V = -(4 + 2 * W) * BN_SEED % BN_P
TOWER_BITS = (65, 65, 64, 64)
TOWER_TABLE_BITS = (65, 64, 64, 63)
ZEROS = (
    (6 * BN_SEED, 0, 1, -1),
    (0, 6 * BN_SEED, 1, 2),
    (-2, -1, 3 * BN_SEED + 2, 1),
    (1, -1, -1, 3 * BN_SEED + 1),
)


def form(curve):
    return {"bls12-381": "seed", "bn254": "tower"}.get(curve.name.removesuffix("-g2"), "integer")


@cache
def g(p):
    return Pair(1, pow(-5, (p + 1) // 4, p)) * pow(2, -1, p) % p


def part_count(curve):
    return 3 if isinstance(curve.b, Pair) else 1


def part_codes(parts):
    """The part_e of each part of a value with so many."""
    return [3] if parts == 1 else [0, 1, 2]


def coord_bits(curve):
    return {"seed": 384, "tower": sum(TOWER_BITS), "integer": curve.p.bit_length()}[form(curve)]


def entry_bits(curve):
    return 2 * 64 * -(-curve.p.bit_length() // 64)


def signed(value, bits):
    return (value + (1 << bits - 1)) % (1 << bits) - (1 << bits - 1)


def pack_signed(values, bits):
    return pack([value % (1 << bits) for value in values], bits)


def unpack_signed(word, bits, count):
    return [signed(value, bits) for value in unpack(word, bits, count)]


def pack_tower(coefficients, widths=TOWER_BITS):
    return sum(c % 2 ** widths[k] << sum(widths[:k]) for k, c in enumerate(coefficients))


def unpack_tower(word, widths=TOWER_BITS):
    return [signed(word >> sum(widths[:k]), bits) for k, bits in enumerate(widths)]


def tower_value(coefficients):
    a0, a1, b0, b1 = coefficients
    return (a0 + a1 * W + (b0 + b1 * W) * V) % BN_P


def tower_coefficients(value):
    """Coefficients for a residue, short enough for the table."""
    x = BN_SEED
    element = [value % BN_P, 0, 0, 0]

    def subtract(zero, numerator, denominator):
        times = (2 * numerator + denominator) // (2 * denominator)
        element[:] = [c - times * z for c, z in zip(element, zero, strict=True)]

    while max(map(abs, element)) > 4 * x:
        for k, zero in enumerate(ZEROS):
            subtract(zero, element[k], zero[k])
    subtract((4 * x, 2 * x, 1, 0), element[1], 2 * x)
    subtract(ZEROS[0], 2 * element[0] - element[1], 12 * x)
    subtract((1, 0, -x - 1, x), element[3], x)
    subtract(ZEROS[2], 2 * element[2] - element[3], 6 * x)
    return element


def encode_integer(curve, value):
    """The coord_t of a residue. Outside the tower, a value that is not below p stays so."""
    if form(curve) == "tower":
        return pack_tower(tower_coefficients(value))
    if form(curve) == "integer":
        return value
    digits = []
    for _ in range(6):
        value, digit = divmod(value + SEED // 2, SEED)
        digits.append(digit - SEED // 2)
    return pack_signed(digits, 64)


def encode_coordinate(curve, value):
    return encode_integer(curve, value % curve.p)


def decode_coordinate(curve, word):
    """The residue in a coord_t."""
    if form(curve) == "tower":
        return tower_value(unpack_tower(word))
    if form(curve) == "seed":
        word = sum(digit * SEED**power for power, digit in enumerate(unpack_signed(word, 64, 6)))
    return word % curve.p


def _power(base, exponent, p):
    result = Pair(1, 0)
    for bit in f"{exponent:b}":
        result = result * result * (base if bit == "1" else 1) % p
    return result


def _least_sixth_root(value, p):
    """The least sixth root of `value` in Fp2, with pairs ordered as tuples."""
    smooth = gcd(p**2 - 1, 6**64)
    rest = (p**2 - 1) // smooth
    candidates = (_power(Pair(n, 1), rest, p) for n in count())
    step = next(c for c in candidates if all(_power(c, smooth // n, p) != ONE for n in (2, 3)))
    near = _power(value, pow(6, -1, rest), p)
    roots = (near * _power(step, n, p) % p for n in range(smooth))
    return min(root for root in roots if _power(root, 6, p) == value)


@cache
def scales(curve):
    """The factors that take x and y from the group's curve to the card's."""
    if form(curve) == "integer":
        return 1, 1
    p = curve.p
    alpha, e0, e1 = EQUATIONS[form(curve), part_count(curve)]
    unit = _least_sixth_root((g(p) * e1 + e0) * alpha**2 * pow(curve.b * 27, -1, p) % p, p)
    unit = unit.c0 if part_count(curve) == 1 else unit
    return tuple(unit**n * 3 * pow(alpha, -1, p) % p for n in (2, 3))


def _split(curve, value):
    """The residue of each part of a coordinate."""
    if part_count(curve) == 1:
        return [value % curve.p]
    c0, c1 = Pair(0, 0) + value
    e1 = c1 * pow(g(curve.p).c1, -1, curve.p)
    e0 = c0 - e1 * g(curve.p).c0
    return [e % curve.p for e in (e0, e1, e0 + e1)]


def _join(curve, residues):
    if part_count(curve) == 1:
        return residues[0]
    e0, e1, both = residues
    assert (e0 + e1) % curve.p == both, "the third part is not the sum of the others"
    return (g(curve.p) * e1 + e0) % curve.p


def _on_card(curve, point):
    return [c * scale for c, scale in zip(point, scales(curve), strict=True)]


def _affine(curve, parts):
    """The group's point, from the residues of X, Y and Z in each part."""
    p, zero = curve.p, curve.b * 0
    x, y, z = (_join(curve, residues) for residues in zip(*parts, strict=True))
    if z == zero:
        assert x == zero and y != zero, "not a point"
        return None
    return tuple(c * pow(z * s % p, -1, p) % p for c, s in zip((x, y), scales(curve), strict=True))


def table_z(curve):
    """The residue that TableZ stands for."""
    return 2 ** (entry_bits(curve) // 2) % curve.p if form(curve) == "integer" else 1


def table_factors(curve):
    """What the table's x and y have over those of the card's curve."""
    if form(curve) != "seed":
        return table_z(curve), table_z(curve)
    beta = decode_coordinate(curve, pack_signed(SEED_BETA, 64))
    return 2**16 * (1 if part_count(curve) == 1 else beta**2) % curve.p, 1


def table_entries(curve, point):
    """What a lane carries for a point."""
    half = entry_bits(curve) // 2
    if point is None:
        return [(form(curve) != "integer") << entry_bits(curve) - 1] * part_count(curve)

    def stored(residue):
        if form(curve) == "tower":
            return pack_tower(tower_coefficients(residue), TOWER_TABLE_BITS)
        return encode_integer(curve, residue)

    factors = zip(_on_card(curve, point), table_factors(curve), strict=True)
    parts = zip(*(_split(curve, c * factor) for c, factor in factors), strict=True)
    return [pack(map(stored, part), half) for part in parts]


def decode_entries(curve, entries):
    """The point that a lane carries in these entries."""
    if list(entries) == table_entries(curve, None):
        return None

    def residue(stored, factor):
        if form(curve) == "tower":
            return tower_value(unpack_tower(stored, TOWER_TABLE_BITS))
        return decode_coordinate(curve, stored) * pow(factor, -1, curve.p) % curve.p

    parts = [
        (*map(residue, unpack(entry, entry_bits(curve) // 2, 2), table_factors(curve)), z)
        for entry, z in zip(entries, _split(curve, 1), strict=True)
    ]
    return _affine(curve, parts)


def decode_prepared(curve, parts):
    """The point in the affine_t that ec_prepare gives for each of its entries."""
    residues = [
        [*(decode_coordinate(curve, c) for c in unpack(part, coord_bits(curve), 2)), z]
        for part, z in zip(parts, _split(curve, table_z(curve)), strict=True)
    ]
    return _affine(curve, residues)


def point_parts(curve, point, scale=None):
    """A point_t for each part, in a random projective form unless `scale` is given."""
    if not scale:
        scale = random.randrange(1, curve.p)
        scale = scale if part_count(curve) == 1 else Pair(scale, random.randrange(curve.p))
    values = (*_on_card(curve, point), 1) if point else (0, 1, 0)
    return [
        pack([encode_coordinate(curve, c) for c in part], coord_bits(curve))
        for part in zip(*(_split(curve, scale * value) for value in values), strict=True)
    ]


def decode_coordinates(curve, words):
    """The point with these coord_t, as a report has them: X, Y and Z of each part in turn.

    Fails on (0 : 0 : 0), and in G2 unless the third part is the sum of the others.
    """
    residues = [decode_coordinate(curve, word) for word in words]
    assert len(residues) == 3 * part_count(curve)
    return _affine(curve, [residues[k : k + 3] for k in range(0, len(residues), 3)])


def decode_parts(curve, parts):
    """The point with a point_t for each part."""
    return decode_coordinates(curve, [c for p in parts for c in unpack(p, coord_bits(curve), 3)])
