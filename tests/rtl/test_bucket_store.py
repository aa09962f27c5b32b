"""bucket_store, and the banks, the full bits and their check inside it."""

import random
from collections import deque

import cocotb
from cocotb.triggers import ClockCycles, FallingEdge, RisingEdge

from digits import parity
from handshake import start
from pipeline import pack
from rtl_bench import simulate

STAGES, WIDTH = 2, 100  # two banks
LATENCY = 5 + STAGES
CHECK_LATENCY = 4


def flags(dut, port):
    return [int(dut[f"{name}_o"].value) >> port & 1 for name in ("stored", "paired", "found")]


def answer(dut, port, stored, paired, found):
    bucket, odd = int(dut.bucket_o[port].value), int(dut.parity_o.value) >> port & 1
    return {
        "stored": stored,
        "pair": (bucket, odd, int(dut.value_o[port].value)) if paired else None,
        "taken": int(dut.taken_o[port].value) if found else None,
    }


@cocotb.test()
async def stores_into_empty_buckets_and_takes_from_full_ones(dut):
    await start(dut, valid_i=0, take_i=0)
    buckets, due, announced = {}, deque(), []
    flips = deque([0] * CHECK_LATENCY)
    for cycle in range(3000):
        idle = (0.0, 0.5)[cycle // 500 % 2]
        valid = [random.random() >= idle for _ in range(2)]
        take = [random.random() < 0.2 for _ in range(2)]
        dut.valid_i.value, dut.take_i.value = pack(valid, 1), pack(take, 1)
        answers, named = [], random.sample(range(4), 2)
        flipped = [random.random() < 0.1 for _ in range(2)]
        odd = [parity(*both) for both in zip(named, flipped, strict=True)]
        dut.parity_i.value = pack(odd, 1)
        flips.append(pack(flipped, 1) & pack(valid, 1))
        for port, bucket in enumerate(named):
            value = random.getrandbits(WIDTH)
            dut.bucket_i[port].value, dut.value_i[port].value = bucket, value
            taken = buckets.pop(bucket, None) if valid[port] else None
            brings = valid[port] and not take[port]
            if stored := brings and taken is None:
                buckets[bucket] = value
            pair = (bucket, odd[port], value) if brings and not stored else None
            answers.append({"stored": stored, "pair": pair, "taken": taken})
        due.append(answers)
        await RisingEdge(dut.clk_i)
        assert int(dut.bad_bucket_o.value) == flips.popleft()
        assert not dut.bad_full_bit_o.value
        if len(due) > LATENCY:
            assert [answer(dut, port, *announced[port]) for port in range(2)] == due.popleft()
        announced = [flags(dut, port) for port in range(2)]


@cocotb.test()
@cocotb.parametrize(port=[0, 1])
async def notices_a_full_bit_that_was_looked_up_wrongly(dut, port):
    await start(dut, valid_i=0, take_i=0, parity_i=0)
    dut.bucket_i[port].value, dut.valid_i.value = 9 + port, 1 << port
    await RisingEdge(dut.clk_i)
    dut.valid_i.value = 0
    await ClockCycles(dut.clk_i, 2)
    await FallingEdge(dut.clk_i)
    dut.write_q.value = int(dut.write_q.value) ^ 1 << port
    alarms = 0
    for _ in range(LATENCY):
        await RisingEdge(dut.clk_i)
        alarms += int(dut.bad_full_bit_o.value)
    assert alarms == 1


def test_bucket_store():
    simulate("bucket_store", __name__, parameters={"Stages": STAGES, "Width": WIDTH})
