"""The adder and its twin, with one addition a cycle and a latency of exactly 128."""

import random

import cocotb
import pytest

import seed_model
from affine import random_points
from card_form import (
    coord_bits,
    decode_point,
    encode_point,
    is_seed_form,
    pack_signed,
    unpack_signed,
)
from pipeline import pack, stream, unpack
from reference import CURVES
from rtl_bench import bench_curve, simulate

LATENCY = 128
RADIX_BITS = {"bn254": 260, "bls12-377": 384}


async def add_all(dut, pairs):
    return await stream(dut, [{"a_i": a, "b_i": b} for a, b in pairs], dut.sum_o, LATENCY)


async def check_points(dut, pairs):
    curve = CURVES[bench_curve().name]
    sums = await add_all(dut, pairs)
    for (a, b), total in zip(pairs, sums, strict=True):
        expected = curve.add(decode_point(curve, a), decode_point(curve, b))
        assert decode_point(curve, total) == expected
    return sums


@cocotb.test()
async def doubling_cancelling_and_infinity(dut):
    curve = CURVES[bench_curve().name]
    pairs = []
    for point in random_points(curve, 8):
        opposite = curve.negate(point)
        for case in [(point, point), (point, opposite), (point, None), (None, point), (None, None)]:
            pairs += [[encode_point(curve, each, scale) for each in case] for scale in (1, None)]
    await check_points(dut, pairs)


@cocotb.test()
async def sums_of_sums(dut):
    curve = CURVES[bench_curve().name]
    values = [encode_point(curve, point) for point in random_points(curve, 128)]
    while len(values) > 16:
        values = await check_points(dut, list(zip(values[::2], values[1::2], strict=True)))


def formulas(dot, a, b, b3):
    """Renes, Costello and Batina's sum. `dot` sums (factor, left, right) products and reduces."""
    (x1, y1, z1), (x2, y2, z2) = a, b
    xy, yz = dot((1, x1, y2), (1, x2, y1)), dot((1, y1, z2), (1, y2, z1))
    xz, xx = dot((b3, x1, z2), (b3, x2, z1)), dot((3, x1, x2))
    plus, minus = dot((1, y1, y2), (b3, z1, z2)), dot((1, y1, y2), (-b3, z1, z2))
    return [
        dot((1, xy, minus), (-1, yz, xz)),
        dot((1, plus, minus), (1, xx, xz)),
        dot((1, yz, plus), (1, xx, xy)),
    ]


def exact_sum(curve, a, b):
    bits = coord_bits(curve)
    a, b = unpack(a, bits, 3), unpack(b, bits, 3)
    if is_seed_form(curve):
        a, b = ([unpack_signed(word, 64, 6) for word in point] for point in (a, b))
        total = formulas(seed_model.dot, a, b, 3 * curve.b)
        assert all(abs(value) < 2**63 for coordinate in total for value in coordinate)
        return pack([pack_signed(coordinate, 64) for coordinate in total], bits)
    total = formulas(lambda *terms: sum(k * u * v for k, u, v in terms), a, b, 3 * curve.b)
    factor = pow(4, -RADIX_BITS[curve.name], curve.p)
    return pack([value * factor % curve.p for value in total], bits)


def extreme_coordinate(curve):
    if is_seed_form(curve):
        values = random.choice([(-(2**63), 2**63 - 1), (-(2**63),), (-(2**63), -1, 0, 1)])
        return pack_signed(random.choices(values, k=6), 64)
    return random.choice([0, 1, curve.p - 1, curve.p, 2 ** coord_bits(curve) - 1])


@cocotb.test()
async def any_bits_give_the_exact_bits(dut):
    """These are no points. The twin and the real adder must both equal the model."""
    curve = CURVES[bench_curve().name]
    bits = coord_bits(curve)
    words = [pack([extreme_coordinate(curve) for _ in range(3)], bits) for _ in range(240)]
    words += [random.getrandbits(3 * bits) for _ in range(80)]
    pairs = list(zip(words[::2], words[1::2], strict=True))
    assert await add_all(dut, pairs) == [exact_sum(curve, a, b) for a, b in pairs]


@pytest.mark.parametrize("curve", ["bls12-381", "bn254", "bls12-377"])
def test_twin(curve):
    simulate("ec_adder", __name__, curve=curve)


@pytest.mark.parametrize(
    "curve",
    [
        pytest.param("bls12-381", marks=pytest.mark.full),
        pytest.param("bn254", marks=pytest.mark.full),
        pytest.param("bls12-377", marks=pytest.mark.long),
    ],
)
def test_real_adder(curve):
    simulate("ec_adder", __name__, curve=curve, exact=True)
