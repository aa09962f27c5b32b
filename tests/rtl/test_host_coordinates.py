"""The host's conversions against card_form.py, to which the RTL's tests hold the card."""

import random
import subprocess

import pytest

from affine import random_points
from card_form import (
    POINT_BITS,
    SEED,
    coord_bits,
    decode_coordinate,
    encode_coordinate,
    encode_integer,
    encode_point,
    encode_table_point,
    pack_signed,
)
from host.programs import build
from pipeline import pack, unpack
from reference import CURVES

pytestmark = pytest.mark.parametrize(
    "curve", [CURVES[name] for name in ("bls12-381", "bn254", "bls12-377")], ids=lambda c: c.name
)


@pytest.fixture
def convert(root, curve):
    random.seed(1)
    command = [build(root, "card_coordinates"), curve.name]
    return lambda what, data: subprocess.check_output([*command, what], input=data)


def limb_bytes(curve):
    return -(-curve.p.bit_length() // 64) * 8


def in_memory(curve, point):
    size = limb_bytes(curve)
    return b"".join(((v << 8 * size) % curve.p).to_bytes(size, "little") for v in point or (0, 0))


def reported(coordinates):
    return pack(coordinates, 512).to_bytes(3 * 64, "little")


def test_table_points(convert, curve):
    """Beside real points, values whose digits lie at the edges of the division and the carry."""
    edges = (0, 1, SEED // 2 - 1, SEED // 2, SEED - 1)
    stored = [sum(random.choice(edges) * SEED**k for k in range(5)) for _ in range(2000)]
    stored += [value + (curve.p // SEED**5 - 1) * SEED**5 for value in stored] + [1, curve.p - 1]
    plain = [value * pow(256, -limb_bytes(curve), curve.p) for value in stored if value]
    points = [None, *random_points(curve, 500), *((value, value << 16) for value in plain)]

    data = convert("points", b"".join(in_memory(curve, point) for point in points))
    size = POINT_BITS // 8
    words = [int.from_bytes(data[at : at + size], "little") for at in range(0, len(data), size)]
    assert words == [encode_table_point(curve, point) for point in points]


def test_a_y_of_zero_is_not_infinity(convert, curve):
    word = int.from_bytes(convert("points", in_memory(curve, (curve.p - 1, 0))), "little")
    y = word >> POINT_BITS - 8 * limb_bytes(curve)
    assert y != 0 and decode_coordinate(curve, y) == 0


def test_sums(convert, curve):
    for point in [None, *random_points(curve, 4)]:
        coordinates = unpack(encode_point(curve, point), coord_bits(curve), 3)
        assert convert("sum", reported(coordinates)) == in_memory(curve, point)


def test_sums_with_extreme_bits(convert, curve):
    x, y = curve.generator
    z = pack_signed([-(2**63), 2**63 - 1] * 3, 64) % 2 ** coord_bits(curve)
    scaled = [encode_coordinate(curve, value * decode_coordinate(curve, z)) for value in (x, y)]
    assert convert("sum", reported([*scaled, z])) == in_memory(curve, (x, y))

    zero = encode_integer(curve, curve.p)
    assert convert("sum", reported([zero, z, zero])) == in_memory(curve, None)


def test_what_is_no_point_is_refused(convert, curve):
    x, y, z = unpack(encode_point(curve, curve.generator), coord_bits(curve), 3)
    for coordinates in [(0, 0, 0), (x ^ 1, y, z), (x, y, z ^ 1 << 200), (x, y, 0)]:
        assert convert("sum", reported(coordinates)) == b""
