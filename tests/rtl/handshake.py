"""Clock, reset and randomly stalled queues, for blocks with the usual port names."""

import random
from collections import deque
from itertools import cycle

from cocotb.clock import Clock
from cocotb.triggers import ClockCycles, FallingEdge, RisingEdge

PERIOD_NS = 4

# How often the producer and the consumer hold back.
STALLS = [(0.0, 0.0), (0.6, 0.1), (0.1, 0.7)]

# The values of part_pkg::part_e that a value passes as.
G1, G2 = (3,), (0, 1, 2)


async def start(dut, **inputs):
    """Starts the clock and resets the block, with these values on its inputs."""
    Clock(dut.clk_i, PERIOD_NS, "ns").start()
    drive(dut, {"rst_i": 1, **inputs})
    await ClockCycles(dut.clk_i, 16)
    dut.rst_i.value = 0
    await RisingEdge(dut.clk_i)


def drive(dut, ports):
    for name, value in ports.items():
        dut[name].value = value


async def pass_parts(dut, parts):
    """Drives part_i as for values that leave no gaps."""
    for part in cycle(parts):
        dut.part_i.value = part
        await RisingEdge(dut.clk_i)


async def push(dut, items, stall, lag):
    """Pushes each item, a dict of port values, as late as the block's room allows."""
    items, rooms = deque(items), deque([False] * lag)
    while items:
        await FallingEdge(dut.clk_i)
        rooms.append(bool(dut.room_o.value))
        pushes = rooms.popleft() and random.random() >= stall
        drive(dut, {"push_i": pushes, **(items.popleft() if pushes else {})})
    await FallingEdge(dut.clk_i)
    dut.push_i.value = 0


async def pop(dut, count, port, stall):
    """Pops `count` values, each of which `port` shows a cycle later."""
    values, popped = [], False
    while len(values) < count:
        await FallingEdge(dut.clk_i)
        if popped:
            values.append(int(dut[port].value))
        popped = bool(dut.filled_o.value) and random.random() >= stall
        dut.pop_i.value = popped
    assert not dut.filled_o.value
    return values


async def serve(dut, items, stall, parts=G1):
    """Stands in for the fifo that the block pops. Each item is a dict of port values."""
    for index, ports in enumerate(items):
        dut.filled_i.value = 0
        while index % len(parts) == 0 and random.random() < stall:
            await RisingEdge(dut.clk_i)
        dut.filled_i.value = 1
        await RisingEdge(dut.clk_i)
        while not dut.pop_o.value:
            await RisingEdge(dut.clk_i)
        drive(dut, ports)
    dut.filled_i.value = 0
