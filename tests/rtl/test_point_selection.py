"""point_selection, and the lane queues and the arbiter inside it."""

import random
from collections import deque

import cocotb
from cocotb.triggers import FallingEdge

from codegen.protocol import CONSTANTS, RECORDS
from handshake import STALLS, drive, start
from pipeline import pack
from rtl_bench import simulate

LANES, POINT_BITS = CONSTANTS["lanes"], CONSTANTS["point_bits"]
DIGIT = RECORDS["digit"]
ADDER, FIRST_ITERATION = 1, 2
OWN = FIRST_ITERATION + ADDER


def random_row(iterations):
    def digit():
        return {
            "bucket": random.choice([0, 2**16 - 1, random.getrandbits(16)]),
            "iteration": random.choice(iterations),
            "negative": random.getrandbits(1),
            "nonzero": random.random() < 0.9,
        }

    return [
        (random.getrandbits(POINT_BITS), random.random() < 0.8, [digit(), digit()])
        for _ in range(LANES)
    ]


async def send_rows(dut, rows, stall):
    """As row_reader does: digits come two cycles after there was room, and points after three."""
    rows, coming = deque(rows), deque([None] * 3, maxlen=4)
    while rows or any(coming):
        await FallingEdge(dut.clk_i)
        starts = rows and dut.room_o.value and random.random() >= stall
        coming.append(rows.popleft() if starts else None)
        dut.valid_i.value = coming[1] is not None
        if row := coming[1]:
            digits = [DIGIT.pack(**digit) for *_, two in row for digit in two]
            finite = pack([finite for _, finite, _ in row], 1)
            drive(dut, {"digits_i": pack(digits, DIGIT.bits), "finite_i": finite})
        for lane, (point, *_) in enumerate(coming[0] or ()):
            dut.points_i[lane].value = point


@cocotb.test(timeout_time=100, timeout_unit="us")
@cocotb.parametrize(stalls=STALLS, iterations=[(OWN,), range(8)])
async def keeps_the_pairs_of_its_iteration(dut, stalls, iterations):
    rows = [random_row(iterations) for _ in range(80)]
    wanted = [
        (digit["bucket"] << 2 | digit["negative"] << 1 | endo) << POINT_BITS | point
        for row in rows
        for point, finite, digits in row
        for endo, digit in enumerate(digits)
        if finite and digit["nonzero"] and digit["iteration"] == OWN
    ]

    await start(dut, iteration_i=FIRST_ITERATION, valid_i=0, room_i=0)
    sending = cocotb.start_soon(send_rows(dut, rows, stalls[0]))
    pairs, rooms, selected, cycles, quiet = [], deque([False] * 3), 0, 0, 0
    while quiet < 8:
        await FallingEdge(dut.clk_i)
        had_room = rooms.popleft()
        if dut.valid_o.value:
            assert had_room
            pairs.append(int(dut.pair_o.value))
        rooms.append(random.random() >= stalls[1])
        dut.room_i.value = rooms[-1]
        selected += int(dut.selected_o.value).bit_count()
        quiet = quiet + 1 if sending.done() and not dut.busy_o.value else 0
        cycles += 1

    assert sorted(pairs) == sorted(wanted)
    assert selected == len(wanted)
    if not any(stalls) and len(iterations) == 1:
        assert cycles <= len(wanted) + 32


def test_point_selection():
    simulate("point_selection", __name__, parameters={"Adder": ADDER})
