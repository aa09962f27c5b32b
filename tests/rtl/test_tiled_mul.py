"""The leaf of the multipliers, on the model of the DSP, with the extreme widths of each tiling."""

import itertools
import random

import cocotb
import pytest

from card_form import signed
from pipeline import stream
from rtl_bench import simulate

CUTS = (17, 26, 34, 43, 51, 52, 60)


@cocotb.test()
async def products(dut):
    bits = len(dut.a_i)
    extremes = [0, 1, -1, 2 ** (bits - 1), 2 ** (bits - 1) - 1]
    extremes += [value for cut in CUTS for value in (2**cut - 1, -(2**cut))]
    pairs = [[value % 2**bits for value in pair] for pair in itertools.product(extremes, repeat=2)]
    pairs += [(random.getrandbits(bits), random.getrandbits(bits)) for _ in range(500)]

    inputs = [{"a_i": a, "b_i": b} for a, b in pairs]
    words = await stream(dut, inputs, dut.product_o, latency=6 if bits <= 52 else 8)
    expected = [signed(a, bits) * signed(b, bits) for a, b in pairs]
    assert [signed(word, 2 * bits) for word in words] == expected


@pytest.mark.parametrize(
    "bits",
    [
        69,
        pytest.param(52, marks=pytest.mark.full),
        *(pytest.param(n, marks=pytest.mark.long) for n in (36, 53)),
    ],
)
def test_tiled_mul(bits):
    simulate("tiled_mul", __name__, parameters={"Bits": bits}, exact=True)
