"""Point preparation: the endomorphism must multiply by its eigenvalue, and negation negate."""

import itertools
import random

import cocotb
import pytest

import seed_model
from affine import from_projective, random_points
from card_form import (
    POINT_BITS,
    coord_bits,
    decode_coordinate,
    encode_table_point,
    is_seed_form,
    pack_signed,
    table_z,
    unpack_signed,
)
from pipeline import pack, stream, unpack
from reference import CURVES
from rtl_bench import bench_curve, simulate

LATENCY = {"bls12-381": 12, "bn254": 4, "bls12-377": 52}
BETA = (1, 1, 0, -3, -3, -1)


async def prepare_all(dut, cases):
    inputs = [dict(zip(("point_i", "endo_i", "negate_i"), case, strict=True)) for case in cases]
    words = await stream(dut, inputs, dut.point_o, LATENCY[bench_curve().name])
    return [unpack(word, len(dut.point_o) // 2, 2) for word in words]


@cocotb.test()
async def every_combination(dut):
    curve = CURVES[bench_curve().name]
    cases = []
    for point in [curve.generator, *random_points(curve, 15)]:
        images = (point, curve.multiply(curve.eigenvalue, point))
        for endo, minus in itertools.product((0, 1), repeat=2):
            ports = (encode_table_point(curve, point), endo, minus)
            cases.append((ports, curve.negate(images[endo]) if minus else images[endo]))
    random.shuffle(cases)

    inputs, expected = zip(*cases, strict=True)
    for words, point in zip(await prepare_all(dut, inputs), expected, strict=True):
        x, y = (decode_coordinate(curve, word) for word in words)
        assert from_projective(curve, (x, y, table_z(curve))) == point


def exact_result(curve, word, endo, negate):
    if is_seed_form(curve):
        x, y = (unpack_signed(half, 64, 6) for half in unpack(word, 384, 2))
        x = seed_model.fold(seed_model.multiply(x, BETA), below=0) if endo else x
        y = [-value for value in y] if negate else y
        return pack_signed(seed_model.divide(x, 16), 64), pack_signed(y, 64)
    p, size = curve.p, 2 ** coord_bits(curve)
    if curve.name == "bn254":
        *xs, y = (value % size for value in unpack(word, 256, 3))
        x = xs[endo]
    else:
        x, y = (value % size for value in unpack(word, 384, 2))
        x *= bench_curve().glv.beta ** endo * 2**384 % p
        x = x + x * -pow(p, -1, 2**384) % 2**384 * p >> 384
    return x, (p - y) % size if negate else y


@cocotb.test()
async def any_bits_give_the_exact_bits(dut):
    """These are no points. The twin and the real block must both equal the model."""
    curve = CURVES[bench_curve().name]
    words = [pack(random.choices((2**63, 2**63 - 1, 2**64 - 1, 0), k=12), 64) for _ in range(200)]
    words += [random.getrandbits(POINT_BITS) for _ in range(100)]
    cases = [(word, random.getrandbits(1), random.getrandbits(1)) for word in words]
    assert await prepare_all(dut, cases) == [exact_result(curve, *case) for case in cases]


@pytest.mark.parametrize("curve", ["bls12-381", "bn254", "bls12-377"])
def test_twin(curve):
    simulate("ec_prepare", __name__, curve=curve)


@pytest.mark.parametrize(
    "curve", ["bls12-381", "bn254", pytest.param("bls12-377", marks=pytest.mark.long)]
)
def test_real_preparation(curve):
    simulate("ec_prepare", __name__, curve=curve, exact=True)
