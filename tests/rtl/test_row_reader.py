"""row_reader, and the unpackers and the running sum inside it."""

import random

import cocotb
import pytest
from cocotb.triggers import ClockCycles, RisingEdge

from beats import TAG_ROWS, WORD_BITS, beats
from card_form import entry_bits, form, table_entries
from checksum import checksum
from codegen.protocol import CONSTANTS
from handshake import G1, G2, drive, start
from pipeline import pack, unpack
from reference import CURVES
from rtl_bench import bench_curve, simulate

LANES = CONSTANTS["lanes"]
TAG = 0xC0FFEE


def random_entry(curve):
    """An entry of random bits, or infinity, or one that differs from infinity by a single bit."""
    (infinity,), bits = table_entries(curve, None), entry_bits(curve)
    flipped = random.choice([random.randrange(bits), bits - random.randint(1, 64)])
    return random.choice([infinity, random.getrandbits(bits), infinity ^ 1 << flipped])


def is_finite(curve, entry):
    """Infinity is marked in the tower's last coefficient, the seed's last byte, or all of y.

    The top 16 bits of the last limb but one must be zero too.
    """
    (infinity,), bits = table_entries(curve, None), entry_bits(curve)
    marked = {"tower": 63, "seed": 8, "integer": bits // 2}[form(curve)]
    return (entry ^ infinity) >> bits - marked != 0 or (entry >> bits - 80) % 2**16 != 0


async def collect(dut, rows):
    due = None
    while True:
        await RisingEdge(dut.clk_i)
        if due:
            rows.append((*due, [int(dut.entries_o[lane].value) for lane in range(LANES)]))
        ports = (dut.digits_o, dut.part_o, dut.finite_o)
        due = dut.valid_o.value and [int(port.value) for port in ports]


@cocotb.test(timeout_time=100, timeout_unit="us")
@cocotb.parametrize((("stall", "stray"), [(0.0, 0), (0.5, 0b0101110)]), parts=[G1, G2])
async def cuts_words_into_rows_of_entries(dut, stall, stray, parts):
    curve = CURVES[bench_curve().name]
    bits = entry_bits(curve)
    tags = [
        [TAG + (stray >> lane & 1 and lane % TAG_ROWS == row) for lane in range(LANES)]
        for row in range(TAG_ROWS)
    ]
    rows = [[random_entry(curve) for _ in range(LANES)] for _ in range(60)]
    count = (len(tags) + len(rows)) * bits // WORD_BITS
    lanes = [unpack(pack(lane, bits), WORD_BITS, count) for lane in zip(*tags, *rows, strict=True)]

    await start(dut, pop_i=0, clear_i=1, tag_i=TAG)
    dut.clear_i.value = 0
    seen = []
    cocotb.start_soon(collect(dut, seen))
    for (row, beat), *words in zip(beats(len(rows), bits, parts), *lanes, strict=True):
        while random.random() < stall:
            await RisingEdge(dut.clk_i)
            for lane in range(LANES):
                dut.words_i[lane].value = random.getrandbits(WORD_BITS)
        drive(dut, {"pop_i": 1, "beat_i": beat})
        await RisingEdge(dut.clk_i)
        drive(dut, {"pop_i": 0, "digits_i": (row or 0) % 256})
        for lane, word in enumerate(words):
            dut.words_i[lane].value = word
    await ClockCycles(dut.clk_i, 16)

    # The first entry of a point says whether it is finite.
    finite = [pack([is_finite(curve, entry) for entry in row], 1) for row in rows[:: len(parts)]]
    assert seen == [
        (index, parts[index % len(parts)], finite[index // len(parts)], row)
        for index, row in enumerate(rows)
    ]
    assert int(dut.checksum_o.value) == checksum(entry for row in rows for entry in row)
    assert int(dut.stray_o.value) == stray


@pytest.mark.parametrize("curve", ["bls12-381", "bn254"])
def test_row_reader(curve):
    simulate("row_reader", __name__, curve=curve, parameters={"HasG2": "1'b1"})
