"""collision_scheduler, and the tickets inside it."""

import random
from pathlib import Path

import cocotb
import pytest
from cocotb.triggers import RisingEdge, Timer

from handshake import PERIOD_NS, STALLS, drive, serve, start
from rtl_bench import simulate

ISSUE_LATENCY, CLAIM_LEAD = 2, 4


@cocotb.test(timeout_time=400, timeout_unit="us")
@cocotb.parametrize(stalls=STALLS)
async def issues_each_value_once_and_never_into_a_collision(dut, stalls):
    wait = int(dut.Wait.value)
    items = [{"bucket_i": random.randrange(8), "value_i": value} for value in range(300)]
    await start(dut, filled_i=0, enable_i=0, claimed_i=0, claimed_bucket_i=0)
    cocotb.start_soon(serve(dut, items, stalls[0]))

    issued, last_issue, inputs = [], {}, []
    while len(issued) < len(items):
        now = {
            "enable_i": random.random() >= stalls[1],
            "claimed_i": random.getrandbits(1),
            "claimed_bucket_i": random.randrange(8),
        }
        drive(dut, now)
        await RisingEdge(dut.clk_i)
        if dut.valid_o.value:
            bucket = int(dut.bucket_o.value)
            cycle, claim = len(inputs), inputs[-CLAIM_LEAD]
            assert inputs[-ISSUE_LATENCY]["enable_i"]
            assert not (claim["claimed_i"] and claim["claimed_bucket_i"] == bucket)
            assert cycle - last_issue.get(bucket, -wait - 1) > wait
            last_issue[bucket] = cycle
            issued.append({"bucket_i": bucket, "value_i": int(dut.value_o.value)})
        inputs.append(now)

    assert sorted(issued, key=lambda item: item["value_i"]) == items
    for _ in range(2 * wait + CLAIM_LEAD):
        await RisingEdge(dut.clk_i)
        assert not dut.valid_o.value and not dut.stalled_o.value


@cocotb.test()
async def stall_rate(dut):
    """The paper's Markov chain gives 11.1% and 0.7% for a loop of 128 cycles. Ours is longer."""
    cycles = 1_000_000
    await start(dut)
    await Timer(cycles * PERIOD_NS, "ns")
    issued, stalled = int(dut.issued_o.value), int(dut.stalled_o.value)
    cocotb.log.info("stalls in %.2f%% of cycles", 100 * stalled / cycles)
    assert cycles - 12 <= issued + stalled <= cycles
    least, most = {1: (0.10, 0.13), 2: (0, 0.012)}[int(dut.Fifos.value)]
    assert least < stalled / cycles <= most


@pytest.mark.parametrize("wait", [0, 9])
def test_collision_scheduler(wait):
    parameters = {"Wait": wait, "BucketBits": 3}
    simulate("collision_scheduler", __name__, parameters=parameters, tests="issues_each")


@pytest.mark.parametrize("fifos", [1, 2])
def test_stall_rate_on_uniform_buckets(fifos):
    load = [Path(__file__).with_name("scheduler_load.sv")]
    parameters = {"Fifos": fifos}
    simulate("scheduler_load", __name__, parameters=parameters, sources=load, tests="stall_rate")
