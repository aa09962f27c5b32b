"""The blocks of rtl/seed, on random coefficients and on the largest that their bounds allow."""

import itertools
import random

import cocotb
import pytest

import seed_model
from card_form import SEED, pack_signed, unpack_signed
from pipeline import stream
from reference import CURVES
from rtl_bench import simulate

P = CURVES["bls12-381"].p


def value(polynomial):
    return sum(coefficient * SEED**power for power, coefficient in enumerate(polynomial)) % P


def corners(bits):
    """Every polynomial whose coefficients are the least or the greatest."""
    return list(itertools.product((-(2 ** (bits - 1)), 2 ** (bits - 1) - 1), repeat=6))


def uniform(bits):
    return unpack_signed(random.getrandbits(6 * bits), bits, 6)


@cocotb.test()
async def poly_mul(dut):
    pairs = [(a, b) for a in corners(65) for b in (a, *random.choices(corners(65), k=4))]
    pairs += [(uniform(65), uniform(65)) for _ in range(200)]
    inputs = [{"a_i": pack_signed(a, 65), "b_i": pack_signed(b, 65)} for a, b in pairs]
    words = await stream(dut, inputs, dut.product_o, latency=12)
    for (a, b), word in zip(pairs, words, strict=True):
        assert unpack_signed(word, 132, 11) == seed_model.multiply(a, b)


@cocotb.test()
async def poly_fold(dut):
    pairs = [*itertools.product(corners(65)[:32], corners(65))]
    pairs += [(uniform(65), uniform(65)) for _ in range(100)]
    products = [seed_model.multiply(a, b) for a, b in pairs]
    inputs = [{"product_i": pack_signed(product, 132)} for product in products]
    words = await stream(dut, inputs, dut.folded_o, latency=4)
    for product, word in zip(products, words, strict=True):
        folded = unpack_signed(word, 134, 6)
        assert folded == seed_model.fold(product)
        assert value(folded) * SEED**3 % P == value(product)


def edgy_columns():
    columns = random.choices((0, 1, 0x7FFF, 0x8000, 0xFFFF), k=9)
    return sum(column << 16 * index for index, column in enumerate(columns))


@cocotb.test()
async def fp_reduce(dut):
    cases = [*corners(136), *(uniform(136) for _ in range(100))]
    words = [pack_signed(case, 136) for case in cases]
    words += [pack_signed([edgy_columns() for _ in range(6)], 136) for _ in range(400)]
    results = await stream(dut, [{"value_i": word} for word in words], dut.residue_o, latency=20)
    for word, result in zip(words, results, strict=True):
        wide, shrunk = unpack_signed(word, 136, 6), unpack_signed(result, 64, 6)
        assert shrunk == seed_model.reduce(wide)
        assert value(shrunk) * 2**80 % P == value(wide)
        assert max(map(abs, shrunk)) < 0.83 * 2**63


@pytest.mark.parametrize("top", ["poly_mul", "poly_fold", "fp_reduce"])
def test_block(top):
    simulate(top, __name__, exact=True, tests=rf"\.{top}$")
