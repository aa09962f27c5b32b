import random

import cocotb
import pytest
from cocotb.triggers import RisingEdge

from beats import beats
from handshake import G1, G2, drive, start
from rtl_bench import bench_curve, simulate


@cocotb.test(timeout_time=100, timeout_unit="us")
@cocotb.parametrize(stall=[0.0, 0.3])
async def takes_each_word_as_soon_as_it_may(dut, stall):
    await start(dut, start_i=0, filled_i=1, has_digits_i=1, room_i=1)
    for rows, parts in [(0, G1), (4, G1), (12, G2), (0, G2), (64, G1), (96, G2), (8, G1)]:
        drive(dut, {"start_i": 1, "rows_i": rows, "g2_i": parts == G2})
        await RisingEdge(dut.clk_i)
        drive(dut, {"start_i": 0, "rows_i": random.getrandbits(32), "g2_i": parts != G2})

        for row, beat in beats(rows, bench_curve().entry_bits, parts):
            ends_row, popped = row is not None and row >= 0, False
            while not popped:
                filled, has_digits, room = (random.random() >= stall for _ in range(3))
                drive(dut, {"filled_i": filled, "has_digits_i": has_digits, "room_i": room})
                await RisingEdge(dut.clk_i)
                popped = filled and (not ends_row or (has_digits and room))
                assert (dut.pop_o.value, dut.beat_o.value, dut.ended_o.value) == (popped, beat, 0)
                assert dut.ends_point_o.value == (ends_row and (row + 1) % len(parts) == 0)

        drive(dut, {"filled_i": 1, "has_digits_i": 1, "room_i": 1})
        for cycle in range(4):
            await RisingEdge(dut.clk_i)
            assert dut.ended_o.value == (cycle == 0)
            assert not dut.pop_o.value and not dut.ends_point_o.value


@pytest.mark.parametrize("curve", ["bls12-381", "bn254"])
def test_lane_control(curve):
    simulate("lane_control", __name__, curve=curve, parameters={"HasG2": "1'b1"})
