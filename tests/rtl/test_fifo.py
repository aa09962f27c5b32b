"""fifo, and the occupancy inside it, whose assertions catch an overflow."""

import random

import cocotb
import pytest
from cocotb.simtime import get_sim_time

from handshake import PERIOD_NS, STALLS, pop, push, start
from rtl_bench import simulate


@cocotb.test(timeout_time=100, timeout_unit="us")
@cocotb.parametrize(stalls=[*STALLS, (0.0, 0.9)])
async def keeps_order(dut, stalls):
    await start(dut, push_i=0, pop_i=0)
    data = [random.getrandbits(8) for _ in range(300)]
    lag, began = int(dut.Lag.value), get_sim_time("ns")
    cocotb.start_soon(push(dut, [{"data_i": value} for value in data], stalls[0], lag))
    assert await pop(dut, len(data), "data_o", stalls[1]) == data
    if not any(stalls):
        assert (get_sim_time("ns") - began) / PERIOD_NS <= len(data) + lag + 4


@pytest.mark.parametrize(("depth", "lag"), [(4, 0), (16, 5)])
def test_fifo(depth, lag):
    simulate("fifo", __name__, parameters={"Depth": depth, "Lag": lag})
