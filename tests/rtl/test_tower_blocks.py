"""The blocks of rtl/tower, on random coefficients and on the largest that their ports can take."""

import itertools
import random

import cocotb
import pytest

import tower_model
from card_form import (
    TOWER_BITS,
    ZEROS,
    pack_signed,
    pack_tower,
    part_codes,
    signed,
    tower_value,
    unpack_signed,
    unpack_tower,
)
from pipeline import pack, stream, unpack
from reference import CURVES
from rtl_bench import simulate
from seed_model import combine
from tower_model import WIDE_BITS, extreme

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


async def check_by_part(dut, ports, latency, make, model):
    """Values of both groups in random order, and between them some of G2 that break off."""
    codes, words, expected = [], [], []
    for _ in range(400):
        value = make(random.choice((1, 3)), random.choice((uniform, edgy)))
        results = [pack_signed(part, WIDE_BITS) for part in model(value)]
        kept = random.choice((1, 2, 3, 3, 3, 3))
        codes += part_codes(len(value))[:kept]
        words += [pack_signed(part, WIDE_BITS) for part in value[:kept]]
        expected += results if kept >= len(value) else [None] * kept

    cycles = zip([*codes, 0], [0, *words], strict=True)
    inputs = [{"next_part_i": code, ports[0]: word} for code, word in cycles]
    seen = (await stream(dut, inputs, dut[ports[1]], latency))[1:]
    assert [None if e is None else s for s, e in zip(seen, expected, strict=True)] == expected


@cocotb.test()
async def g2_join(dut):
    def make(parts, element):
        return [element(WIDE_BITS) for _ in range(parts)]

    await check_by_part(dut, ("product_i", "joined_o"), 3, make, tower_model.join)


@cocotb.test()
async def times_beta(dut):
    def make(parts, element):
        return tower_model.with_sum(element(WIDE_BITS), element(WIDE_BITS))[:parts]

    await check_by_part(dut, ("value_i", "product_o"), 2, make, tower_model.times_beta)


@cocotb.test()
async def ec_cross_product(dut):
    """In an adder, its factors are reduced and so never reach the limits of their widths."""

    def corner():
        return [random.choice((-(2 ** (bits - 1)), 2 ** (bits - 1) - 1)) for bits in TOWER_BITS]

    def near_corner():
        return [extreme(bits) for bits in TOWER_BITS]

    inputs, expected = [], []
    for parts, make, _ in itertools.product((1, 3), (corner, near_corner), range(40)):
        factors = [[make() for _ in range(parts)] for _ in range(6)]
        for code, part in zip(part_codes(parts), zip(*factors, strict=True), strict=True):
            words = [*map(pack_tower, reversed(part)), code]
            inputs.append({"mixed_i": pack(words, sum(TOWER_BITS))})
        expected += zip(*tower_model.second_layer(*factors), strict=True)
    words = await stream(dut, inputs, dut.sum_o, latency=59)
    assert [tuple(map(unpack_tower, unpack(w, sum(TOWER_BITS), 3))) for w in words] == expected


@pytest.mark.parametrize("top", ["fp_product", "fp_reduce", "g2_join", "times_beta"])
def test_block(top):
    simulate(top, __name__, curve="bn254", exact=True, tests=rf"\.{top}$")


@pytest.mark.long
def test_the_second_layer():
    top, parameters = "ec_cross_product", {"HasG2": "1'b1"}
    simulate(top, __name__, curve="bn254", parameters=parameters, exact=True, tests=top)
