"""row_reader, and the unpackers and the running sum inside it."""

import random

import cocotb
from cocotb.triggers import ClockCycles, RisingEdge

from checksum import checksum
from codegen.protocol import CONSTANTS
from handshake import drive, start
from pipeline import pack, unpack
from rtl_bench import simulate

LANES, WORD_BITS, POINT_BITS = (CONSTANTS[name] for name in ("lanes", "word_bits", "point_bits"))
TAG = 0xC0FFEE


def random_point():
    """Any, or one that is finite, or not, by a single bit."""
    return random.choice([0, random.getrandbits(POINT_BITS), 1 << random.randrange(POINT_BITS)])


async def collect(dut, rows):
    due = None
    while True:
        await RisingEdge(dut.clk_i)
        if due:
            rows.append((*due, [int(dut.points_o[lane].value) for lane in range(LANES)]))
        due = dut.valid_o.value and (int(dut.digits_o.value), int(dut.finite_o.value))


@cocotb.test(timeout_time=100, timeout_unit="us")
@cocotb.parametrize((("stall", "stray"), [(0.0, 0), (0.5, 0b0100110)]))
async def cuts_words_into_rows_of_points(dut, stall, stray):
    tags = [
        [TAG + (stray >> lane & 1 and lane % 2 == row) for lane in range(LANES)] for row in (0, 1)
    ]
    rows = [[random_point() for _ in range(LANES)] for _ in range(60)]
    count = (len(tags) + len(rows)) * POINT_BITS // WORD_BITS
    lanes = [
        unpack(pack(points, POINT_BITS), WORD_BITS, count)
        for points in zip(*tags, *rows, strict=True)
    ]

    await start(dut, pop_i=0, clear_i=1, tag_i=TAG)
    dut.clear_i.value = 0
    seen, digits = [], []
    cocotb.start_soon(collect(dut, seen))
    for beat, words in enumerate(zip(*lanes, strict=True)):
        while random.random() < stall:
            await RisingEdge(dut.clk_i)
            for lane in range(LANES):
                dut.words_i[lane].value = random.getrandbits(WORD_BITS)
        drive(dut, {"pop_i": 1, "beat_i": beat % 3, "tags_i": beat < 3})
        await RisingEdge(dut.clk_i)
        drive(dut, {"pop_i": 0, "digits_i": beat})
        for lane, word in enumerate(words):
            dut.words_i[lane].value = word
        digits += [beat] * (beat > 3 and beat % 3 > 0)
    await ClockCycles(dut.clk_i, 16)

    finite = [pack([point >> POINT_BITS // 2 != 0 for point in row], 1) for row in rows]
    assert seen == list(zip(digits, finite, rows, strict=True))
    assert int(dut.checksum_o.value) == checksum(point for row in rows for point in row)
    assert int(dut.stray_o.value) == stray


def test_row_reader():
    simulate("row_reader", __name__)
