"""aggregator, with its sequencer and its held values."""

import random
from collections import deque

import cocotb
import pytest
from cocotb.triggers import ClockCycles, RisingEdge

from handshake import G1, G2, drive, pass_parts, start
from integer_adder import LATENCY, add_integers, check_whole_values, places, random_value
from rtl_bench import simulate


async def serve(dut, store):
    answers = deque([None] * (int(dut.StoreLatency.value) - 1))
    while True:
        await RisingEdge(dut.clk_i)
        answers.append(store.pop(int(dut.bucket_o.value), None) if dut.take_o.value else None)
        taken = answers.popleft()
        drive(dut, {"found_i": answers[0] is not None, "taken_i": taken or 0xBAD})


def few_passes(top):
    """The passes for a low top: one to sweep, one to collect, and three for each halving."""
    return 2 + 3 * max(top, 1).bit_length()


async def aggregate(dut, parts, cases, passes):
    """Each case is a top bucket, and the share of the buckets up to it that are full."""
    await start(dut, start_i=0, top_i=0, found_i=0, shown_i=0)
    store, log = {}, []
    cocotb.start_soon(pass_parts(dut, parts))
    cocotb.start_soon(serve(dut, store))
    cocotb.start_soon(add_integers(dut, log))

    for index, (top, density) in enumerate(cases):
        filled = {j: random_value(parts) for j in range(top + 1) if random.random() < density}
        for j, value in filled.items():
            store.update(zip(places(j, parts), value, strict=True))
        await ClockCycles(dut.clk_i, random.randrange(2, 20))
        while int(dut.part_i.value) != parts[index % len(parts)]:
            await RisingEdge(dut.clk_i)
        assert not dut.busy_o.value
        log.clear()
        drive(dut, {"start_i": 1, "top_i": places(top, parts)[-1]})
        await RisingEdge(dut.clk_i)
        dut.start_i.value = 0
        while not dut.done_o.value:
            await RisingEdge(dut.clk_i)

        assert not store
        assert dut.busy_o.value
        assert len(log) <= passes(top) * LATENCY + int(dut.StoreLatency.value) + 4 + len(parts)
        for part in range(len(parts)):
            dut.shown_i.value = part
            await ClockCycles(dut.clk_i, 2)
            assert int(dut.plain_o.value) == sum(value[part] for value in filled.values())
            assert int(dut.weighted_o.value) == sum(j * value[part] for j, value in filled.items())


@cocotb.test(timeout_time=200, timeout_unit="us")
async def g1_weighs_each_bucket_by_its_index_and_stops_at_the_top(dut):
    await aggregate(dut, G1, [(32, 1), (63, 1), (64, 0.5), (700, 0.7)], lambda top: top // 64 + 20)


@cocotb.test(timeout_time=200, timeout_unit="us")
async def g1_joins_only_the_segments_up_to_a_low_top(dut):
    cases = [(0, 0), *((top, 1) for top in (0, 1, 2, 7, 8, 31))]
    await aggregate(dut, G1, cases, few_passes)


@cocotb.test(timeout_time=200, timeout_unit="us")
async def g2_weighs_each_bucket_by_its_index_in_sixteen_segments(dut):
    cocotb.start_soon(check_whole_values(dut))
    await aggregate(dut, G2, [(8, 1), (15, 1), (16, 0.5), (200, 0.7)], lambda top: top // 16 + 14)


@cocotb.test(timeout_time=200, timeout_unit="us")
async def g2_joins_only_the_segments_up_to_a_low_top(dut):
    cocotb.start_soon(check_whole_values(dut))
    await aggregate(dut, G2, [(0, 0), *((top, 1) for top in (0, 1, 2, 3, 4, 7))], few_passes)


@pytest.mark.parametrize(("has_g2", "store_latency", "tests"), [(0, 13, "g1"), (1, 12, "g1|g2")])
def test_aggregator(has_g2, store_latency, tests):
    parameters = {"HasG2": f"1'b{has_g2}", "StoreLatency": store_latency}
    simulate("aggregator", __name__, parameters=parameters, tests=tests)
