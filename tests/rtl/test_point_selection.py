"""point_selection, and the lane queues and the arbiter inside it."""

import random
from collections import deque

import cocotb
import pytest
from cocotb.triggers import FallingEdge

from codegen.protocol import CONSTANTS
from digits import DIGIT, pack_digit, parity
from handshake import G1, G2, STALLS, drive, start
from pipeline import pack
from rtl_bench import bench_curve, simulate

LANES = CONSTANTS["lanes"]
ADDER, FIRST_ITERATION = 1, 2
OWN = FIRST_ITERATION + ADDER
IDLE = {"iteration_i": FIRST_ITERATION, "clear_i": 0, "valid_i": 0, "room_i": 0}


def random_points(iterations, parts):
    """For each lane: an entry for each part, whether the point is finite, and its digits."""

    def digit():
        return {
            "bucket": random.choice([0, 2**16 - 1, random.getrandbits(16)]),
            "iteration": random.choice(iterations),
            "negative": random.getrandbits(1),
            "nonzero": random.random() < 0.9,
        }

    bits = bench_curve().entry_bits
    return [
        (
            {part: random.getrandbits(bits) for part in parts},
            random.random() < 0.8,
            [digit(), digit()],
        )
        for _ in range(LANES)
    ]


async def send_rows(dut, rows, stall, flips=0):
    """As row_reader does: digits come two cycles after there was room, and entries after three.

    `flips` are the bits that are wrong in each row's digits. Between rows, the digits are noise.
    """
    rows, coming = deque(rows), deque([None] * 3, maxlen=4)
    while rows or any(coming):
        await FallingEdge(dut.clk_i)
        starts = rows and dut.room_o.value and random.random() >= stall
        coming.append(rows.popleft() if starts else None)
        dut.valid_i.value = coming[1] is not None
        dut.digits_i.value = random.getrandbits(len(dut.digits_i))
        if coming[1]:
            part, points = coming[1]
            records = [pack_digit(i, **two[i]) for *_, two in points for i in range(2)]
            digits = pack(records, DIGIT.bits) ^ flips
            finite = pack([finite for _, finite, _ in points], 1)
            drive(dut, {"part_i": part, "digits_i": digits, "finite_i": finite})
        if coming[0]:
            part, points = coming[0]
            for lane, (entries, *_) in enumerate(points):
                dut.entries_i[lane].value = entries[part]


def label(part, digit, endo):
    """The fields of a pair_t above its entry."""
    covered = digit["bucket"] << 2 | digit["negative"] << 1 | endo
    return parity(covered) << 20 | part << 18 | covered


async def select(dut, stalls, iterations, parts):
    points = [random_points(iterations, parts) for _ in range(80 // len(parts))]
    wanted = [
        [
            label(part, digit, endo) << bench_curve().entry_bits | entry
            for part, entry in entries.items()
        ]
        for row in points
        for entries, finite, digits in row
        for endo, digit in enumerate(digits)
        if finite and digit["nonzero"] and digit["iteration"] == OWN
    ]

    rows = [(part, row) for row in points for part in parts]
    sending = cocotb.start_soon(send_rows(dut, rows, stalls[0]))
    pairs, rooms, selected, cycles, quiet = [], deque([False] * 3), 0, 0, 0
    while quiet < 8:
        await FallingEdge(dut.clk_i)
        had_room = rooms.popleft()
        if pairs and len(pairs[-1]) < len(parts):
            assert dut.valid_o.value
            pairs[-1].append(int(dut.pair_o.value))
        elif dut.valid_o.value:
            assert had_room
            pairs.append([int(dut.pair_o.value)])
        rooms.append(random.random() >= stalls[1])
        dut.room_i.value = rooms[-1]
        selected += int(dut.selected_o.value).bit_count()
        quiet = quiet + 1 if sending.done() and not dut.busy_o.value else 0
        cycles += 1
        assert not dut.bad_digit_o.value

    assert sorted(pairs) == sorted(wanted)
    assert selected == len(parts) * len(wanted)
    if not any(stalls) and len(iterations) == 1:
        assert cycles <= selected + 32


@cocotb.test(timeout_time=100, timeout_unit="us")
@cocotb.parametrize(stalls=STALLS, iterations=[(OWN,), range(8)])
async def g1_keeps_the_pairs_of_its_iteration(dut, stalls, iterations):
    await start(dut, **IDLE)
    await select(dut, stalls, iterations, G1)


@cocotb.test(timeout_time=100, timeout_unit="us")
@cocotb.parametrize(stalls=STALLS, iterations=[(OWN,), range(8)])
async def g2_gives_three_parts_in_a_row_for_each_digit(dut, stalls, iterations):
    await start(dut, **IDLE)
    await select(dut, stalls, iterations, G2)


async def alarms(dut, cycles):
    count = 0
    for _ in range(cycles):
        await FallingEdge(dut.clk_i)
        count += int(dut.bad_digit_o.value)
    return count


@cocotb.test(timeout_time=100, timeout_unit="us")
async def g1_notices_a_flip_in_any_bit_of_a_row(dut):
    await start(dut, **IDLE | {"room_i": 1})
    for bit in range(len(dut.digits_i)):
        counting = cocotb.start_soon(alarms(dut, 16))
        await send_rows(dut, [(*G1, random_points(range(8), G1))], 0.0, flips=1 << bit)
        assert await counting == 1


@cocotb.test(timeout_time=100, timeout_unit="us")
async def g2_leaves_no_stray_part_to_the_next_job(dut):
    await start(dut, **IDLE)
    await send_rows(dut, [(G2[0], random_points((OWN,), G2))], 0.0)
    for level in (0, 1, 0):
        await FallingEdge(dut.clk_i)
        dut.clear_i.value = level
    await select(dut, STALLS[0], (OWN,), G2)


@pytest.mark.parametrize(("curve", "has_g2"), [("bls12-381", 0), ("bn254", 1)])
def test_point_selection(curve, has_g2):
    parameters = {"Adder": ADDER, "HasG2": f"1'b{has_g2}"}
    tests = None if has_g2 else "g1"
    simulate("point_selection", __name__, curve=curve, parameters=parameters, tests=tests)
