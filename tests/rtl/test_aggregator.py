"""aggregator, and its sequencer."""

import random
from collections import deque

import cocotb
from cocotb.triggers import ClockCycles, RisingEdge

from handshake import drive, start
from integer_adder import LATENCY, STORE_LATENCY, add_integers
from rtl_bench import simulate


async def serve(dut, buckets):
    answers = deque([None] * (STORE_LATENCY - 1))
    while True:
        await RisingEdge(dut.clk_i)
        answers.append(buckets.pop(int(dut.bucket_o.value), None) if dut.take_o.value else None)
        taken = answers.popleft()
        drive(dut, {"found_i": answers[0] is not None, "taken_i": taken or 0xBAD})


@cocotb.test(timeout_time=200, timeout_unit="us")
async def weighs_each_bucket_by_its_index_and_stops_at_the_top(dut):
    await start(dut, start_i=0, top_i=0, found_i=0)
    buckets, log = {}, []
    cocotb.start_soon(serve(dut, buckets))
    cocotb.start_soon(add_integers(dut, log))

    for top, density in [(0, 0), (63, 1), (64, 0.5), (700, 0.7)]:
        filled = {j: random.getrandbits(20) for j in range(top + 1) if random.random() < density}
        buckets.update(filled)
        await ClockCycles(dut.clk_i, random.randrange(2, 20))
        assert not dut.busy_o.value
        log.clear()
        drive(dut, {"start_i": 1, "top_i": top})
        await RisingEdge(dut.clk_i)
        dut.start_i.value = 0
        while not dut.done_o.value:
            await RisingEdge(dut.clk_i)

        assert int(dut.plain_o.value) == sum(filled.values())
        assert int(dut.weighted_o.value) == sum(j * value for j, value in filled.items())
        assert not buckets
        assert dut.busy_o.value
        assert len(log) <= (top // 64 + 20) * LATENCY + STORE_LATENCY + 5


def test_aggregator():
    simulate("aggregator", __name__)
