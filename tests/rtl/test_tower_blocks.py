"""The blocks of rtl/tower, on random coefficients and on the largest that their ports can take."""

import itertools
import random

import cocotb
import pytest

import tower_model
from card_form import (
    ZEROS,
    pack_signed,
    signed,
    tower_value,
    unpack_signed,
    unpack_tower,
)
from cross_model import extreme
from pipeline import stream
from reference import CURVES
from rtl_bench import simulate
from seed_model import combine
from tower_model import WIDE_BITS

P = CURVES["bn254"].p
FACTOR_BITS = 66


def corners(bits):
    """Every element whose coefficients are the least or the greatest."""
    return list(itertools.product((-(2 ** (bits - 1)), 2 ** (bits - 1) - 1), repeat=4))


def uniform(bits):
    return unpack_signed(random.getrandbits(4 * bits), bits, 4)


def edgy(bits):
    return [extreme(bits) for _ in range(4)]


@cocotb.test()
async def fp_product(dut):
    pairs = [*itertools.product(corners(FACTOR_BITS), repeat=2)]
    pairs += [(f(FACTOR_BITS), f(FACTOR_BITS)) for f in (uniform, edgy) for _ in range(200)]
    inputs = [
        {"a_i": pack_signed(a, FACTOR_BITS), "b_i": pack_signed(b, FACTOR_BITS)} for a, b in pairs
    ]
    words = await stream(dut, inputs, dut.product_o, latency=13)
    for (a, b), word in zip(pairs, words, strict=True):
        product = tower_model.multiply(a, b)
        assert tower_value(product) == tower_value(a) * tower_value(b) % P
        assert unpack_signed(word, WIDE_BITS, 4) == [signed(c, WIDE_BITS) for c in product]


def between_zeros():
    """A value whose four exact quotients all end in a half, where rounding errs the most."""
    doubled = combine(*((random.randrange(-(2**69), 2**69) | 1, zero) for zero in ZEROS))
    return [c // 2 for c in doubled]


@cocotb.test()
async def fp_reduce(dut):
    cases = [*corners(WIDE_BITS), *(between_zeros() for _ in range(300))]
    cases += [make(WIDE_BITS) for make in (uniform, edgy) for _ in range(300)]
    cases += [uniform(bits) for bits in range(1, WIDE_BITS)]
    inputs = [{"value_i": pack_signed(case, WIDE_BITS)} for case in cases]
    words = await stream(dut, inputs, dut.residue_o, latency=40)
    for case, word in zip(cases, words, strict=True):
        assert tower_value(unpack_tower(word)) == tower_value(case)
        assert unpack_tower(word) == tower_model.reduce(case)


@pytest.mark.parametrize("top", ["fp_product", "fp_reduce"])
def test_block(top):
    simulate(top, __name__, curve="bn254", exact=True, tests=rf"\.{top}$")
