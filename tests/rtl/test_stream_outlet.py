"""stream_outlet. Its own assertions hold it to the rules of the stream."""

import random

import cocotb
from cocotb.triggers import ClockCycles, RisingEdge

from handshake import STALLS, push, start
from rtl_bench import simulate

LAG = 7


@cocotb.test(timeout_time=100, timeout_unit="us")
@cocotb.parametrize(stalls=[*STALLS, (0.0, 0.9)])
async def offers_each_word_once(dut, stalls):
    await start(dut, push_i=0, tready_i=0)
    words, taken = [random.getrandbits(512) for _ in range(100)], []
    cocotb.start_soon(push(dut, [{"word_i": word} for word in words], stalls[0], LAG))
    while len(taken) < len(words):
        ready = dut.tready_i.value = random.random() >= stalls[1]
        await RisingEdge(dut.clk_i)
        if ready and dut.tvalid_o.value:
            taken.append(int(dut.tdata_o.value))
    await ClockCycles(dut.clk_i, 4)
    assert taken == words
    assert not dut.tvalid_o.value


def test_stream_outlet():
    simulate("stream_outlet", __name__, parameters={"Lag": LAG})
