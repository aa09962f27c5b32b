"""The area estimate: that it sees what it must, and that the kernel is within its limits."""

import json
import subprocess

import pytest

from area import report, yosys
from area.netlist import Area, measure

FAULTY = """
module half (input logic clk, input logic [159:0] a, b, output logic [159:0] sum);
  always_ff @(posedge clk) sum <= a + b;
endmodule

module faulty (
    input logic clk, input logic [159:0] a, b, input logic [15:0] c, d,
    output logic [159:0] first, second, output logic [31:0] bare, held);
  half u_first (.clk, .a, .b, .sum(first));
  half u_second (.clk, .a(b), .b(a), .sum(second));
  assign bare = c * d;
  always_ff @(posedge clk) held <= c * a[15:0];
endmodule
"""


@pytest.fixture
def faulty(tmp_path):
    source = tmp_path / "faulty.sv"
    source.write_text(FAULTY)
    return yosys.elaborate("faulty", [str(source)], (), ())


def test_a_long_carry_and_a_bare_dsp_are_found(faulty, tmp_path):
    area, _ = yosys.mapped(faulty.piece("faulty", lambda name: "second" in name).rtlil, tmp_path)
    assert (area.dsp, area.unregistered_dsps) == (2, 1)
    assert (area.lut, area.ff, area.carry_bits, area.logic_depth) == (160, 160 + 32, 160, 41)


def test_equal_instances_are_one_piece(faulty):
    halves = faulty.piece("faulty", lambda _: True).cut_off.values()
    assert len(halves) == 2
    assert len({faulty.piece(name, lambda _: True).rtlil for name in halves}) == 1


def test_an_unknown_cell_is_not_left_out():
    with pytest.raises(ValueError, match="1 of LDCE"):
        measure({"cells": {"latch": {"type": "LDCE"}}})


@pytest.mark.parametrize(
    ("curve", "areas", "failure"),
    [
        ("bls12-381", [Area(lut=170_000, dsp=1_590, carry_bits=136)] * 3, None),
        (
            "bls12-381",
            [Area(lut=n) for n in (150_000, 235_001, 235_000)],
            "kernel's lut is 620,001",
        ),
        ("bls12-381", [Area(dsp=n) for n in (1_501, 1_700, 1_700)], "kernel's dsp is 4,901"),
        ("bls12-381", [Area(ff=366_667)] * 3, "kernel's ff is 1,100,001"),
        ("bls12-381", [Area(uram=187)] * 3, "kernel's uram is 561"),
        ("bls12-381", [Area(carry_bits=140)], "kernel's carry_bits is 140"),
        ("bls12-381", [Area(), Area(dsp=2, unregistered_dsps=1)], "SLR1: no register after 1"),
        # With what is set aside: 70% of 386,000 less 100,000, and 75% or 85% of 2,664 less 400.
        ("bls12-381", [Area(lut=170_201)], "SLR0's lut is 170,201"),
        ("bls12-381", [Area(dsp=1_599)], "SLR0's dsp is 1,599"),
        ("bn254", [Area(dsp=1_864)], None),
        ("bn254", [Area(dsp=1_865)], "SLR0's dsp is 1,865"),
        ("bn254", [Area(), Area(uram=321)], "SLR1's uram is 321"),
        ("bls12-377", [Area(lut=240_000)] * 3, None),
        ("bls12-377", [Area(lut=286_001)], "SLR0's lut is 286,001"),
    ],
)
def test_each_limit_is_enforced(curve, areas, failure):
    limits = report.limits_of(curve)
    by_slr = {f"SLR{index}": area for index, area in enumerate(areas)}
    failures = report.area_failures(by_slr, limits)
    failures += report.slr_failures({"slrs": report.slr_shares(by_slr), "wires": {}}, limits)
    assert [failure in text for text in failures] == ([True] if failure else [])


def synthesise(root, curve, profile, *settings):
    make = ["make", "synth", f"CURVE={curve}", f"PROFILE={profile}", *settings]
    subprocess.run(make, cwd=root, check=True)
    kernel = json.loads((root / "build" / "synth.json").read_text())
    assert (kernel["curve"], kernel["profile"], kernel["failures"]) == (curve, profile, [])
    assert 1 <= kernel["levels"] <= 4
    assert 1 <= kernel["fan_out"] <= 600
    assert kernel["unregistered_dsps"] == 0
    return kernel


def check_fit(root, curve, profile, adders):
    kernel = synthesise(root, curve, profile)
    assert kernel["lut"] <= 620_000
    assert kernel["ff"] <= 1_100_000
    # An adder has 12 products of 18 leaves, or 24 of 9, and a leaf 11 DSPs.
    assert kernel["dsp"] == adders * 216 * 11
    # 2^16 buckets an adder, in URAMs of 4,096 words of eight 9-bit bytes, which Yosys packs.
    bucket_bits = {"bls12-381": 3 * 384, "bn254": 3 * 254}[curve]
    assert kernel["uram"] == adders * 16 * -(-bucket_bits // 9) // 8


@pytest.mark.full
def test_the_scheduler_alone_keeps_the_timing_rules(root):
    scheduler = synthesise(root, "bls12-381", "default", "TOP=collision_scheduler")
    assert list(scheduler["blocks"]) == ["collision_scheduler"]


# One test for all the cards, since they share pieces and one report.
@pytest.mark.long
def test_every_card_fits(root):
    check_fit(root, "bls12-381", "paper", adders=1)
    check_fit(root, "bn254", "default", adders=2)
    check_fit(root, "bls12-381", "default", adders=2)
    check_fit(root, "bls12-381", "small", adders=1)
    for profile in ("small", "paper"):
        check_fit(root, "bn254", profile, adders=1)
    for profile in ("default", "small", "paper"):
        assert synthesise(root, "bls12-377", profile)["lut"] < 721_000
