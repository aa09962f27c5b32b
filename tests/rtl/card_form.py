"""Points of a reference curve, to and from the bits that the card computes on.

Written from docs/arithmetic.md, and shares nothing with the generator or the host.
"""

import random
from functools import cache

from affine import from_projective
from pipeline import pack, unpack

POINT_BITS = 768
SEED = 0xD201000000010000


def is_seed_form(curve):
    return curve.name == "bls12-381"


def coord_bits(curve):
    return 384 if is_seed_form(curve) else curve.p.bit_length()


def signed(value, bits):
    return (value + (1 << bits - 1)) % (1 << bits) - (1 << bits - 1)


def pack_signed(values, bits):
    return pack([value % (1 << bits) for value in values], bits)


def unpack_signed(word, bits, count):
    return [signed(value, bits) for value in unpack(word, bits, count)]


def encode_integer(curve, value):
    if not is_seed_form(curve):
        return value
    digits = []
    for _ in range(6):
        value, digit = divmod(value + SEED // 2, SEED)
        digits.append(digit - SEED // 2)
    return pack_signed(digits, 64)


def encode_coordinate(curve, value):
    """The form that the host gives a residue."""
    return encode_integer(curve, value % curve.p)


def decode_coordinate(curve, word):
    if is_seed_form(curve):
        word = sum(digit * SEED**power for power, digit in enumerate(unpack_signed(word, 64, 6)))
    return word % curve.p


def _stored_bits(curve):
    return -(-curve.p.bit_length() // 64) * 64


def table_z(curve):
    """The residue that TableZ stands for."""
    return 2 ** (_stored_bits(curve) - 16 * is_seed_form(curve)) % curve.p


@cache
def _beta(curve):
    x, _ = curve.multiply(curve.eigenvalue, curve.generator)
    return x * pow(curve.generator[0], -1, curve.p)


def encode_table_point(curve, point):
    """The POINT_BITS that a lane carries."""
    if point is None:
        return 0
    bits = _stored_bits(curve)
    x, y = point[0] << bits, point[1] * table_z(curve)
    values = (x, x * _beta(curve), y) if 3 * bits <= POINT_BITS else (x, y)
    return pack([encode_coordinate(curve, value) for value in values], bits)


def encode_point(curve, point, scale=None):
    """The bits of a point_t, in a random projective form unless `scale` is given."""
    scale = scale or random.randrange(1, curve.p)
    values = (*point, 1) if point else (0, 1, 0)
    return pack([encode_coordinate(curve, value * scale) for value in values], coord_bits(curve))


def decode_coordinates(curve, words):
    """The point with these three coord_t, as a report has them. Fails on (0 : 0 : 0)."""
    return from_projective(curve, [decode_coordinate(curve, word) for word in words])


def decode_point(curve, word):
    """The point in a point_t."""
    return decode_coordinates(curve, unpack(word, coord_bits(curve), 3))
