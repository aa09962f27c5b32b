"""bucket_store, and the banks and the full bits inside it."""

import random
from collections import deque

import cocotb
from cocotb.triggers import RisingEdge

from handshake import start
from pipeline import pack
from rtl_bench import simulate

STAGES, WIDTH = 2, 100  # two banks
LATENCY = 5 + STAGES


def flags(dut, port):
    return [int(dut[f"{name}_o"].value) >> port & 1 for name in ("stored", "paired", "found")]


def answer(dut, port, stored, paired, found):
    return {
        "stored": stored,
        "pair": (int(dut.bucket_o[port].value), int(dut.value_o[port].value)) if paired else None,
        "taken": int(dut.taken_o[port].value) if found else None,
    }


@cocotb.test()
async def stores_into_empty_buckets_and_takes_from_full_ones(dut):
    await start(dut, valid_i=0, take_i=0)
    buckets, due, announced = {}, deque(), []
    for cycle in range(3000):
        idle = (0.0, 0.5)[cycle // 500 % 2]
        valid = [random.random() >= idle for _ in range(2)]
        take = [random.random() < 0.2 for _ in range(2)]
        dut.valid_i.value, dut.take_i.value = pack(valid, 1), pack(take, 1)
        answers = []
        for port, bucket in enumerate(random.sample(range(4), 2)):
            value = random.getrandbits(WIDTH)
            dut.bucket_i[port].value, dut.value_i[port].value = bucket, value
            taken = buckets.pop(bucket, None) if valid[port] else None
            brings = valid[port] and not take[port]
            if stored := brings and taken is None:
                buckets[bucket] = value
            pair = (bucket, value) if brings and not stored else None
            answers.append({"stored": stored, "pair": pair, "taken": taken})
        due.append(answers)
        await RisingEdge(dut.clk_i)
        if len(due) > LATENCY:
            assert [answer(dut, port, *announced[port]) for port in range(2)] == due.popleft()
        announced = [flags(dut, port) for port in range(2)]


def test_bucket_store():
    simulate("bucket_store", __name__, parameters={"Stages": STAGES, "Width": WIDTH})
