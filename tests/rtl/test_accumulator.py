import random

import cocotb
import pytest
from cocotb.triggers import ClockCycles, FallingEdge, RisingEdge

from digits import parity
from handshake import G1, G2, drive, pass_parts, serve, start
from integer_adder import LATENCY, add_integers, check_whole_values, places, random_value
from rtl_bench import simulate

BUCKETS = 256
STAGES = 7
STORE_LATENCY = 5 + STAGES  # the flags come a cycle earlier
LOOP = LATENCY + STORE_LATENCY
PATTERNS = {
    "uniform": lambda i: random.randrange(BUCKETS),
    "one": lambda i: 9,
    "sixteen": lambda i: 3 * (i % 16),
    "runs": lambda i: i // 64,
}
FAULTS = ("bad_point", "bad_sum", "bad_full_bit", "unbalanced")  # faults_t, from its lowest bit


async def note_faults(dut, found):
    while True:
        await RisingEdge(dut.clk_i)
        found |= {name for bit, name in enumerate(FAULTS) if int(dut.faults_o.value) >> bit & 1}


async def say_emptied(dut):
    for level in (1, 0, 0):
        dut.emptied_i.value = level
        await RisingEdge(dut.clk_i)
    await RisingEdge(dut.clk_i)


async def begin(dut, parts):
    """Returns the log of the adder's cycles and the set of faults, which both go on growing."""
    await start(dut, filled_i=0, take_i=0, emptied_i=1, part_i=parts[-1])
    dut.emptied_i.value = 0
    log, faults = [], set()
    cocotb.start_soon(pass_parts(dut, parts))
    cocotb.start_soon(add_integers(dut, log))
    if parts == G2:
        cocotb.start_soon(check_whole_values(dut))
    await RisingEdge(dut.clk_i)
    cocotb.start_soon(note_faults(dut, faults))
    return log, faults


async def add_all(dut, items, stall, parts):
    await serve(dut, items, stall, parts)
    await RisingEdge(dut.clk_i)
    while dut.busy_o.value:
        await RisingEdge(dut.clk_i)


async def take_all(dut):
    found, taken = [], []
    for bucket in range(BUCKETS + STORE_LATENCY):
        drive(dut, {"take_i": bucket < BUCKETS, "take_bucket_i": bucket % BUCKETS})
        await RisingEdge(dut.clk_i)
        found.append(bool(dut.found_o.value))
        taken.append(int(dut.taken_o.value))
    return {
        b: value for b, value in enumerate(taken[STORE_LATENCY:]) if found[STORE_LATENCY - 1 + b]
    }


async def accumulate(dut, buckets, stall, parts=G1):
    """Checks the buckets' sums, and returns whether the adder was used in each cycle."""
    items, sums = [], {}
    for bucket in buckets:
        for place, value in zip(places(bucket, parts), random_value(parts), strict=True):
            items.append({"bucket_i": bucket, "parity_i": parity(bucket), "value_i": value})
            sums[place] = sums.get(place, 0) + value

    log, faults = await begin(dut, parts)
    await add_all(dut, items, stall, parts)
    adding = list(log)

    assert int(dut.top_o.value) == max(sums)
    assert await take_all(dut) == sums
    assert sum(adding) == len(items) - len(sums)
    await say_emptied(dut)
    assert not faults
    return adding


@cocotb.test(timeout_time=200, timeout_unit="us")
@cocotb.parametrize((("pattern", "stall"), [*((p, 0.0) for p in PATTERNS), ("uniform", 0.5)]))
async def merging_never_waits_for_the_adder(dut, pattern, stall):
    count = 1500
    adding = await accumulate(dut, map(PATTERNS[pattern], range(count)), stall)
    # A bucket takes one value a cycle, new or returning. The drain halves what is left each loop.
    pace = {"one": 2, "runs": 1.3}.get(pattern, 1.05)
    if not stall:
        assert len(adding) <= pace * count + 9 * LOOP


@cocotb.test(timeout_time=200, timeout_unit="us")
@cocotb.parametrize((("pattern", "stall"), [*((p, 0.0) for p in PATTERNS), ("uniform", 0.7)]))
async def g2_adds_whole_values_at_a_third_of_the_pace(dut, pattern, stall):
    count = 900
    buckets = [PATTERNS[pattern](i) % (BUCKETS // 4) for i in range(count)]
    adding = await accumulate(dut, buckets, stall, G2)
    pace = {"one": 2, "runs": 1.5}.get(pattern, 1.05)
    if not stall:
        assert len(adding) <= 3 * pace * count + 9 * LOOP


@cocotb.test(timeout_time=200, timeout_unit="us")
@cocotb.parametrize(stall=[0.0, 0.5])
async def waiting_adds_everything(dut, stall):
    await accumulate(dut, map(PATTERNS["uniform"], range(300)), stall)


@cocotb.test(timeout_time=200, timeout_unit="us")
async def waiting_takes_one_loop_for_a_collision(dut):
    adding = await accumulate(dut, [7] * 4, 0.0)
    first, second, third = (cycle for cycle, adds in enumerate(adding) if adds)
    assert second - first == third - second == LOOP + 1


def ones(buckets):
    return [{"bucket_i": bucket, "parity_i": parity(bucket), "value_i": 1} for bucket in buckets]


@cocotb.test(timeout_time=200, timeout_unit="us")
@cocotb.parametrize(bit=[0, 7])
async def checks_the_bucket_of_a_point(dut, bit):
    _, faults = await begin(dut, G1)
    items = ones([*random.sample(range(1, BUCKETS // 2), 40), 0])
    items[-1]["bucket_i"] ^= 1 << bit
    await add_all(dut, items, 0.5, G1)
    await take_all(dut)
    await say_emptied(dut)
    assert faults - {"bad_sum"} == {"bad_point"}


@cocotb.test(timeout_time=200, timeout_unit="us")
async def checks_the_bucket_of_a_sum(dut):
    _, faults = await begin(dut, G1)
    adding = cocotb.start_soon(add_all(dut, ones([4, 4]), 0.5, G1))
    await RisingEdge(dut.returned)
    await FallingEdge(dut.clk_i)
    dut.returned_bucket.value = 5
    await adding
    await take_all(dut)
    assert faults == {"bad_sum"}


@cocotb.test(timeout_time=200, timeout_unit="us")
@cocotb.parametrize(left=[1, BUCKETS])
async def checks_that_no_value_is_left_behind_or_comes_from_nowhere(dut, left):
    _, faults = await begin(dut, G1)
    await add_all(dut, ones(range(left)), 0.5, G1)
    await ClockCycles(dut.clk_i, 2)
    for expected in ({"unbalanced"}, {"unbalanced"}, set()):
        await say_emptied(dut)
        assert faults == expected
        faults.clear()
        await take_all(dut)


@pytest.mark.parametrize(
    ("merge", "has_g2", "tests"),
    [(1, 0, "merging|checks"), (1, 1, "merging|g2"), (0, 0, "waiting|checks")],
)
def test_accumulator(merge, has_g2, tests):
    parameters = {"Merge": f"1'b{merge}", "HasG2": f"1'b{has_g2}"}
    parameters |= {"Buckets": BUCKETS, "Stages": STAGES, "Width": 32}
    simulate("accumulator", __name__, parameters=parameters, tests=tests)
