"""Sums with constant factors of either sign, and with none but negative ones."""

import itertools
import random

import cocotb
import pytest

from card_form import pack_signed, unpack_signed
from pipeline import stream
from rtl_bench import simulate

WIDTH, TERMS, LATENCY = 70, 3, 3


@cocotb.test()
async def sums(dut):
    factors = unpack_signed(int(dut.Factors.value), 32, TERMS)[::-1]
    cases = [*itertools.product((0, 1, 2 ** (WIDTH - 1), 2**WIDTH - 1), repeat=TERMS)]
    cases += [[random.getrandbits(WIDTH) for _ in range(TERMS)] for _ in range(100)]
    words = await stream(dut, [{"terms_i": list(terms)} for terms in cases], dut.sum_o, LATENCY)
    for terms, word in zip(cases, words, strict=True):
        assert word == sum(k * term for k, term in zip(factors, terms, strict=True)) % 2**WIDTH


@pytest.mark.parametrize(
    "factors", [(-3, 0, 0xD201), pytest.param((-1, -6, 0), marks=pytest.mark.full)], ids=str
)
def test_weighted_sum(factors):
    packed = f"{32 * TERMS}'h{pack_signed(factors[::-1], 32):x}"
    parameters = {"Width": WIDTH, "Factors": packed, "Latency": LATENCY}
    simulate("weighted_sum", __name__, parameters=parameters, exact=True)
