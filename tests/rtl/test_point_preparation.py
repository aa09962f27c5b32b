import random

import cocotb
import pytest
from cocotb.triggers import RisingEdge

import affine
from card_form import coord_bits, decode_prepared, entry_bits, table_entries
from digits import parity
from handshake import G1, G2, drive, start
from reference import GROUPS
from rtl_bench import bench_curve, simulate


@cocotb.test(timeout_time=100, timeout_unit="us")
async def keeps_each_bucket_and_its_parity_with_its_point(dut):
    parts = G2 if dut.HasG2.value else G1
    group = GROUPS[bench_curve().name + "-g2" * (parts == G2)]
    forms = [(p, group.multiply(group.eigenvalue, p)) for p in affine.random_points(group, 4)]
    await start(dut, valid_i=0)

    wanted, seen = [], []
    while len(seen) < 100 * len(parts):
        form, endo, negate = random.choice(forms), random.getrandbits(1), random.getrandbits(1)
        bucket, valid = random.getrandbits(16), random.random() < 0.6
        flipped = random.random() < 0.2
        label = (parity(bucket, negate, endo) ^ flipped) << 20 | bucket << 2 | negate << 1 | endo
        left = (parity(bucket) ^ flipped) << 18 | bucket
        wanted += [(left, group.negate(form[endo]) if negate else form[endo])] * valid
        for part, entry in zip(parts, table_entries(group, form[0]), strict=True):
            pair = (part << 18 | label) << entry_bits(group) | entry
            drive(dut, {"valid_i": valid, "pair_i": pair})
            await RisingEdge(dut.clk_i)
            if dut.valid_o.value:
                seen.append(divmod(int(dut.prepared_o.value), 4 ** coord_bits(group)))

    for index, (left, point) in enumerate(wanted[:100]):
        labels, words = zip(*seen[index * len(parts) :][: len(parts)], strict=True)
        assert labels == tuple(part << 16 | left for part in parts)
        assert decode_prepared(group, words) == point


@pytest.mark.parametrize(("curve", "has_g2"), [("bls12-381", 0), ("bn254", 1)])
def test_point_preparation(curve, has_g2):
    simulate("point_preparation", __name__, curve=curve, parameters={"HasG2": f"1'b{has_g2}"})
