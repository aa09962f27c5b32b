import random

import cocotb
import pytest
from cocotb.triggers import RisingEdge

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
            items.append({"bucket_i": bucket, "value_i": value})
            sums[place] = sums.get(place, 0) + value

    await start(dut, filled_i=0, take_i=0, emptied_i=1, part_i=parts[-1])
    dut.emptied_i.value = 0
    log = []
    cocotb.start_soon(pass_parts(dut, parts))
    cocotb.start_soon(add_integers(dut, log))
    if parts == G2:
        cocotb.start_soon(check_whole_values(dut))
    await RisingEdge(dut.clk_i)
    await serve(dut, items, stall, parts)
    await RisingEdge(dut.clk_i)
    while dut.busy_o.value:
        await RisingEdge(dut.clk_i)
    adding = list(log)

    assert int(dut.top_o.value) == max(sums)
    assert await take_all(dut) == sums
    assert sum(adding) == len(items) - len(sums)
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


@pytest.mark.parametrize(
    ("merge", "has_g2", "tests"), [(1, 0, "merging"), (1, 1, "merging|g2"), (0, 0, "waiting")]
)
def test_accumulator(merge, has_g2, tests):
    parameters = {"Merge": f"1'b{merge}", "HasG2": f"1'b{has_g2}"}
    parameters |= {"Buckets": BUCKETS, "Stages": STAGES, "Width": 32}
    simulate("accumulator", __name__, parameters=parameters, tests=tests)
