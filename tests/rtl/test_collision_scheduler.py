"""collision_scheduler, and the tickets inside it."""

import random
from pathlib import Path

import cocotb
import pytest
from cocotb.triggers import RisingEdge, Timer

from handshake import G1, G2, PERIOD_NS, STALLS, drive, pass_parts, serve, start
from integer_adder import places
from rtl_bench import simulate

ISSUE_LATENCY, CLAIM_LEAD = 2, 4


@cocotb.test(timeout_time=400, timeout_unit="us")
@cocotb.parametrize(stalls=STALLS)
async def issues_each_value_once_and_never_into_a_collision(dut, stalls):
    wait, parts = int(dut.Wait.value), G2 if dut.HasG2.value else G1
    values = [places(random.randrange(8), parts) for _ in range(300)]
    items = [
        {"bucket_i": value[0], "value_i": 4 * index + part}
        for index, value in enumerate(values)
        for part in range(len(parts))
    ]
    await start(dut, filled_i=0, enable_i=0, claimed_i=0, claimed_bucket_i=0)
    cocotb.start_soon(pass_parts(dut, parts))
    cocotb.start_soon(serve(dut, items, stalls[0], parts))

    issued, last_issue, inputs = [], {}, []
    while len(issued) < len(items):
        now = {
            "enable_i": random.random() >= stalls[1],
            "claimed_i": random.getrandbits(1),
            "claimed_bucket_i": places(random.randrange(8), parts)[0],
        }
        drive(dut, now)
        await RisingEdge(dut.clk_i)
        if len(issued) % len(parts):
            assert dut.valid_o.value
            assert (dut.value_o.value, dut.bucket_o.value) == tuple(n + 1 for n in issued[-1])
        elif dut.valid_o.value:
            bucket = int(dut.bucket_o.value)
            cycle, claim = len(inputs), inputs[-CLAIM_LEAD]
            assert inputs[-ISSUE_LATENCY]["enable_i"]
            assert (cycle - ISSUE_LATENCY) % len(parts) == 0
            assert not (claim["claimed_i"] and claim["claimed_bucket_i"] == bucket)
            assert cycle - last_issue.get(bucket, -wait - 1) > wait
            last_issue[bucket] = cycle
        if dut.valid_o.value:
            issued.append((int(dut.value_o.value), int(dut.bucket_o.value)))
        inputs.append(now)

    assert sorted(issued) == [
        (4 * index + part, place)
        for index, value in enumerate(values)
        for part, place in enumerate(value)
    ]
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


@pytest.mark.parametrize(("wait", "has_g2"), [(0, 0), (9, 0), (0, 1)])
def test_collision_scheduler(wait, has_g2):
    parameters = {"Wait": wait, "HasG2": f"1'b{has_g2}", "BucketBits": 5}
    simulate("collision_scheduler", __name__, parameters=parameters, tests="issues_each")


@pytest.mark.parametrize("fifos", [1, 2])
def test_stall_rate_on_uniform_buckets(fifos):
    load = [Path(__file__).with_name("scheduler_load.sv")]
    parameters = {"Fifos": fifos}
    simulate("scheduler_load", __name__, parameters=parameters, sources=load, tests="stall_rate")
