"""The multipliers of rtl/integer, which must give exactly Python's integers."""

import itertools
import random

import cocotb
import pytest

from bench_groups import RADIX_BITS
from pipeline import stream
from rtl_bench import bench_curve, simulate

MONTGOMERY_LATENCY = 51
DOT_LATENCY = 31
LIMB_BITS = {"bn254": 65, "bls12-377": 48}


def extremes(bits):
    p = bench_curve().p
    return [0, 1, p - 1, p, p + 1, 1 << bits - 1, (1 << bits) - 1]


def blocky(bits):
    """Limbs of all ones or all zeros, for Karatsuba's largest differences and longest carries."""
    limb = LIMB_BITS[bench_curve().name]
    ones = (1 << limb) - 1
    return sum(random.choice((0, ones)) << low for low in range(0, bits, limb)) % (1 << bits)


def operands(bits, count):
    return [
        [make(bits) for _ in range(count)]
        for make in (random.getrandbits, blocky)
        for _ in range(400)
    ]


@cocotb.test()
async def montgomery_product(dut):
    p, bits = bench_curve().p, len(dut.a_i)
    radix = 1 << RADIX_BITS[bench_curve().name]
    pairs = [*itertools.product(extremes(bits), repeat=2), *operands(bits, 2)]
    # Low words of exactly 0 and R/2 decide the carry between the words.
    pairs += [(1 << bits - 1, radix >> bits - 1), (1 << bits - 1, radix >> bits)]

    inputs = [{"a_i": a, "b_i": b} for a, b in pairs]
    products = await stream(dut, inputs, dut.product_o, MONTGOMERY_LATENCY)
    factor = -pow(p, -1, radix)
    for (a, b), product in zip(pairs, products, strict=True):
        assert product * radix == a * b + a * b * factor % radix * p


@cocotb.test()
async def two_products(dut):
    p, bits = bench_curve().p, len(dut.a_i)
    cases = [(a, b, a, b) for a, b in itertools.product(extremes(bits), repeat=2)]
    cases += [(0, 0, 2**bits - 1, 2**bits - 1), (2**bits - 1, 2**bits - 1, 0, 0)]
    cases += operands(bits, 4)
    # Sums beside a multiple of p decide the last subtraction.
    for rest in (0, 1, p - 1):
        cases += [(p, random.getrandbits(bits), rest, 1) for _ in range(30)]

    inputs = [dict(zip(("a_i", "b_i", "c_i", "d_i"), case, strict=True)) for case in cases]
    sums = await stream(dut, inputs, dut.sum_o, DOT_LATENCY)
    sign = -1 if int(dut.Subtract.value) else 1
    assert sums == [(a * b + sign * c * d) % p for a, b, c, d in cases]


@pytest.mark.parametrize("curve", ["bn254", pytest.param("bls12-377", marks=pytest.mark.long)])
def test_montgomery_product(curve):
    simulate(
        "fp_mont_mul", __name__, curve=curve, form="integer", exact=True, tests="montgomery_product"
    )


@pytest.mark.long
@pytest.mark.parametrize(("curve", "subtract"), [("bn254", 1), ("bls12-377", 0)])
def test_two_products(curve, subtract):
    parameters = {"Subtract": f"1'b{subtract}"}
    simulate(
        "fp_dot",
        __name__,
        curve=curve,
        form="integer",
        parameters=parameters,
        exact=True,
        tests="two_products",
    )
