"""Drives a block that takes new inputs in every cycle and answers a fixed time later."""

from cocotb.triggers import Timer

from handshake import drive


async def tick(dut):
    for level in (0, 1):
        dut.clk_i.value = level
        await Timer(1, "ns")


async def stream(dut, inputs, output, latency):
    """Applies one dict of port values a cycle, and returns what `output` shows `latency` later."""
    seen = []
    for ports in [*inputs, *inputs[:1] * (latency - 1)]:
        drive(dut, ports)
        await tick(dut)
        seen.append(int(output.value))
    return seen[latency - 1 :]


def pack(values, bits):
    return sum(value << bits * index for index, value in enumerate(values))


def unpack(word, bits, count):
    return tuple(word >> bits * index & (1 << bits) - 1 for index in range(count))
