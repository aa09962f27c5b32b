import random

import cocotb
from cocotb.triggers import RisingEdge

import affine
from card_form import POINT_BITS, coord_bits, decode_coordinate, encode_table_point, table_z
from handshake import drive, start
from pipeline import unpack
from reference import CURVES
from rtl_bench import bench_curve, simulate


@cocotb.test(timeout_time=100, timeout_unit="us")
async def keeps_each_bucket_with_its_point(dut):
    group = CURVES[bench_curve().name]
    bits = coord_bits(group)
    forms = [(p, group.multiply(group.eigenvalue, p)) for p in affine.random_points(group, 4)]
    await start(dut, valid_i=0)

    wanted, seen = [], []
    while len(seen) < 100:
        form, endo, negate = random.choice(forms), random.getrandbits(1), random.getrandbits(1)
        bucket, valid = random.getrandbits(16), random.random() < 0.6
        pair = (bucket << 2 | negate << 1 | endo) << POINT_BITS | encode_table_point(group, form[0])
        drive(dut, {"valid_i": valid, "pair_i": pair})
        wanted += [(bucket, group.negate(form[endo]) if negate else form[endo])] * valid
        await RisingEdge(dut.clk_i)
        if dut.valid_o.value:
            *words, bucket = unpack(int(dut.prepared_o.value), bits, 3)
            x, y = (decode_coordinate(group, word) for word in words)
            seen.append((bucket, affine.from_projective(group, (x, y, table_z(group)))))
    assert seen == wanted[: len(seen)]


def test_point_preparation():
    simulate("point_preparation", __name__)
