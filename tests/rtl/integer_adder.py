"""Stands in for the point adder, so that sums can be checked as integers."""

import random
from collections import deque

from cocotb.triggers import RisingEdge

from handshake import G1

LATENCY = 129


def random_value(parts):
    """An integer for each part. In G2 the third is the sum of the others, as on the card."""
    first, second = (random.getrandbits(20) for _ in range(2))
    return [first] if parts == G1 else [first, second, first + second]


def places(bucket, parts):
    """Where the store keeps each part of a bucket."""
    return [bucket] if parts == G1 else [4 * bucket + part for part in parts]


async def check_whole_values(dut):
    """In G2, the adder must get the three parts of the same two values, each in its own cycle."""
    operands = []
    while True:
        await RisingEdge(dut.clk_i)
        assert dut.add_o.value or not operands
        if dut.add_o.value:
            assert int(dut.part_i.value) == len(operands)
            operands.append((int(dut.a_o.value), int(dut.b_o.value)))
        if len(operands) == 3:
            modulus = 2 ** len(dut.sum_i)
            assert all((u + v) % modulus == both for u, v, both in zip(*operands, strict=True))
            operands.clear()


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
