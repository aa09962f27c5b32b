"""The wide adder, on carries that run through any number of its segments."""

import random

import cocotb

from pipeline import stream
from rtl_bench import simulate

WIDTH, TERMS, LATENCY = 387, 7, 4


def terms_of(total):
    terms = [random.getrandbits(WIDTH) for _ in range(TERMS - 1)]
    return [*terms, (total - sum(terms)) % 2**WIDTH]


@cocotb.test()
async def every_length_of_carry(dut):
    cases = [[2**WIDTH - 1] * TERMS]
    for length in range(WIDTH + 1):
        ones = 2**length - 1
        cases += [[ones, 1, *[0] * (TERMS - 2)], terms_of(ones), terms_of(ones + 1)]
    sums = await stream(dut, [{"terms_i": terms} for terms in cases], dut.sum_o, LATENCY)
    assert sums == [sum(terms) % 2**WIDTH for terms in cases]


def test_wide_sum():
    simulate(
        "wide_sum",
        __name__,
        curve="bls12-377",
        parameters={"Width": WIDTH, "Terms": TERMS},
        exact=True,
    )
