"""Stands in for the point adder, so that sums can be checked as integers."""

from collections import deque

from cocotb.triggers import RisingEdge

LATENCY = 129
STORE_LATENCY = 13
"""The cycles that a read of the buckets takes. Their flags come a cycle earlier."""


async def add_integers(dut, log):
    """Answers a_o + b_o on sum_i, or garbage if it was not asked to. Logs add_o in each cycle."""
    modulus = 2 ** len(dut.sum_i)
    sums = deque([0] * (LATENCY - 1))
    driven = False  # the aggregator says a cycle ahead when it has sums to carry round
    while True:
        await RisingEdge(dut.clk_i)
        log.append(bool(dut.add_o.value))
        sums.append(int(dut.a_o.value) + int(dut.b_o.value) if log[-1] or driven else 0xBAD)
        driven = hasattr(dut, "drive_o") and bool(dut.drive_o.value)
        dut.sum_i.value = sums.popleft() % modulus
