import random

import cocotb
from cocotb.simtime import get_sim_time
from cocotb.triggers import RisingEdge

from handshake import PERIOD_NS, STALLS, drive, pop, start
from rtl_bench import simulate


async def offer(dut, words, stall):
    for word in words:
        dut.tvalid_i.value = 0
        while random.random() < stall:
            await RisingEdge(dut.clk_i)
        drive(dut, {"tvalid_i": 1, "tdata_i": word})
        await RisingEdge(dut.clk_i)
        while not dut.tready_o.value:
            await RisingEdge(dut.clk_i)
    dut.tvalid_i.value = 0


@cocotb.test(timeout_time=100, timeout_unit="us")
@cocotb.parametrize(stalls=[*STALLS, (0.0, 0.9)])
async def loses_no_word_across_the_crossing(dut, stalls):
    await start(dut, tvalid_i=0, pop_i=0)
    words = [random.getrandbits(512) for _ in range(200)]
    began = get_sim_time("ns")
    cocotb.start_soon(offer(dut, words, stalls[0]))
    assert await pop(dut, len(words), "word_o", stalls[1]) == words
    if not any(stalls):
        assert (get_sim_time("ns") - began) / PERIOD_NS <= len(words) + 8


def test_stream_inlet():
    simulate("stream_inlet", __name__)
