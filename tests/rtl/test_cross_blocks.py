"""The blocks of rtl/cross in both forms, on random coefficients and on the largest."""

import itertools
import random

import cocotb
import pytest

import cross_model
from card_form import pack_signed, part_codes, signed
from cross_model import FORMS, extreme
from pipeline import pack, stream, unpack
from rtl_bench import bench_form, simulate

JOIN_BITS = 135
CROSS_LATENCY = {"seed": 42, "tower": 59}


def uniform(bits):
    return random.randrange(-(2 ** (bits - 1)), 2 ** (bits - 1))


def corner(bits):
    return random.choice((-(2 ** (bits - 1)), 2 ** (bits - 1) - 1))


async def check_by_part(dut, ports, latency, make, model):
    """Values of both groups in random order, and between them some of G2 that break off.

    A result wraps around at JOIN_BITS, which in an adder it never outgrows.
    """
    form = FORMS[bench_form()]

    def word(element):
        return pack_signed([signed(c, JOIN_BITS) for c in element], form.wide_bits)

    def element():
        coefficient = random.choice((uniform, extreme))
        return [coefficient(JOIN_BITS) for _ in form.widths]

    codes, words, expected = [], [], []
    for _ in range(400):
        value = make(element)[: random.choice((1, 3))]
        kept = random.choice((1, 2, 3, 3, 3, 3))
        codes += part_codes(len(value))[:kept]
        words += map(word, value[:kept])
        expected += map(word, model(value)) if kept >= len(value) else [None] * kept

    cycles = zip([*codes, 0], [0, *words], strict=True)
    inputs = [{"next_part_i": code, ports[0]: word} for code, word in cycles]
    seen = (await stream(dut, inputs, dut[ports[1]], latency))[1:]
    assert [None if e is None else s for s, e in zip(seen, expected, strict=True)] == expected


@cocotb.test()
async def g2_join(dut):
    def make(element):
        return [element() for _ in range(3)]

    await check_by_part(dut, ("product_i", "joined_o"), 3, make, cross_model.join)


@cocotb.test()
async def times_constant(dut):
    def make(element):
        return cross_model.with_sum(element(), element())

    def model(value):
        return cross_model.times_constant(value, dut.G1Factor.value.to_signed())

    await check_by_part(dut, ("value_i", "product_o"), 2, make, model)


@cocotb.test()
async def ec_cross_product(dut):
    """In an adder, its factors are reduced and so never reach the limits of their widths."""
    form = FORMS[bench_form()]
    bits = sum(form.widths)
    inputs, expected = [], []
    for parts, make, _ in itertools.product((1, 3), (corner, extreme), range(40)):
        factors = [[[*map(make, form.widths)] for _ in range(parts)] for _ in range(6)]
        for code, part in zip(part_codes(parts), zip(*factors, strict=True), strict=True):
            inputs.append({"mixed_i": pack([*map(form.pack, reversed(part)), code], bits)})
        expected += zip(*form.second_layer(*factors), strict=True)
    words = await stream(dut, inputs, dut.sum_o, CROSS_LATENCY[form.name])
    assert [tuple(map(form.unpack, unpack(word, bits, 3))) for word in words] == expected


@pytest.mark.parametrize("curve", ["bls12-381", "bn254"])
def test_the_join(curve):
    simulate("g2_join", __name__, curve=curve, exact=True, tests=r"\.g2_join$")


@pytest.mark.parametrize(("curve", "factor"), [("bls12-381", 2), ("bn254", -3)])
def test_the_curves_constant(curve, factor):
    top, parameters = "times_constant", {"G1Factor": factor}
    simulate(top, __name__, curve=curve, parameters=parameters, exact=True, tests=rf"\.{top}$")


@pytest.mark.long
@pytest.mark.parametrize("curve", ["bls12-381", "bn254"])
def test_the_second_layer(curve):
    top, parameters = "ec_cross_product", {"HasG2": "1'b1"}
    simulate(top, __name__, curve=curve, parameters=parameters, exact=True, tests=top)
