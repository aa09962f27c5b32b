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
    ("card", "areas", "failure"),
    [
        ("bls12-381", [Area(lut=170_000, dsp=1_500, carry_bits=136)] * 3, None),
        ("bls12-381", [Area(lut=n) for n in (135_001, 200_000, 200_000)], "lut is 535,001"),
        ("bls12-381", [Area(dsp=n) for n in (1_501, 1_500, 1_500)], "kernel's dsp is 4,501"),
        ("bls12-381", [Area(ff=n) for n in (425_000, 425_001)], "kernel's ff is 850,001"),
        ("bls12-381", [Area(uram=187)] * 3, "kernel's uram is 561"),
        ("bls12-381", [Area(carry_bits=140)], "kernel's carry_bits is 140"),
        ("bls12-381", [Area(), Area(dsp=2, unregistered_dsps=1)], "SLR1: no register after 1"),
        # With what is set aside: 70% of 386,000 less 100,000, and 75% of 2,664 less 400.
        ("bls12-381", [Area(lut=170_201)], "SLR0's lut is 170,201"),
        ("bls12-381", [Area(dsp=1_599)], "SLR0's dsp is 1,599"),
        ("bls12-381", [Area(), Area(uram=321)], "SLR1's uram is 321"),
        # 78% of 386,000 less 100,000 and of 364,000, and 90% of 2,664 less 400.
        ("bls12-381 large", [Area(lut=201_000, dsp=1_997), Area(lut=283_900)], None),
        ("bls12-381 large", [Area(lut=201_081)], "SLR0's lut is 201,081"),
        ("bls12-381 large", [Area(dsp=1_998)], "SLR0's dsp is 1,998"),
        ("bls12-381 large", [Area(lut=n) for n in (180_001, 250_000, 250_000)], "lut is 680,001"),
        ("bls12-381 large", [Area(ff=366_667)] * 3, "kernel's ff is 1,100,001"),
        ("bn254", [Area(lut=n, dsp=1_500) for n in (170_000, 240_000, 240_000)], None),
        ("bn254", [Area(lut=n) for n in (170_000, 240_000, 240_001)], "kernel's lut is 650,001"),
        ("bn254", [Area(ff=n) for n in (425_000, 425_001)], "kernel's ff is 850,001"),
        ("bn254", [Area(dsp=n) for n in (1_500, 1_500, 1_501)], "kernel's dsp is 4,501"),
        ("bn254", [Area(uram=200), Area(uram=201)], "kernel's uram is 401"),
        ("bn254", [Area(), Area(lut=254_801)], "SLR1's lut is 254,801"),
        ("bn254", [Area(dsp=1_599)], "SLR0's dsp is 1,599"),
        ("bls12-377", [Area(lut=n) for n in (100_000, 200_000, 200_000)], None),
        ("bls12-377", [Area(lut=n) for n in (100_001, 200_000, 200_000)], "lut is 500,001"),
        ("bls12-377", [Area(ff=375_000), Area(ff=375_001)], "kernel's ff is 750,001"),
        ("bls12-377", [Area(dsp=1_467)] * 3, "kernel's dsp is 4,401"),
        ("bls12-377", [Area(uram=257)], "kernel's uram is 257"),
        ("bls12-377", [Area(lut=170_201)], "SLR0's lut is 170,201"),
        ("bls12-377", [Area(dsp=1_599)], "SLR0's dsp is 1,599"),
    ],
)
def test_each_limit_is_enforced(card, areas, failure):
    limits = report.limits_of(*card.split())
    by_slr = {f"SLR{index}": area for index, area in enumerate(areas)}
    failures = report.area_failures(by_slr, limits)
    failures += report.slr_failures({"slrs": report.slr_shares(by_slr), "wires": {}}, limits)
    assert [failure in text for text in failures] == ([True] if failure else [])


@pytest.mark.parametrize(
    ("curve", "limit"), [("bls12-381", 15_000), ("bls12-377", 8_000), ("bn254", 6_500)]
)
def test_the_wires_between_two_slrs_are_limited(curve, limit):
    wires = {"SLR0 and SLR1": limit, "SLR1 and SLR2": limit + 1}
    (failure,) = report.slr_failures({"slrs": {}, "wires": wires}, report.limits_of(curve))
    assert failure.startswith(f"{limit + 1:,} wires join SLR1 and SLR2")


def synthesise(root, curve, profile, *settings):
    make = ["make", "synth", f"CURVE={curve}", f"PROFILE={profile}", *settings]
    subprocess.run(make, cwd=root, check=True)
    kernel = json.loads((root / "build" / "synth.json").read_text())
    assert (kernel["curve"], kernel["profile"], kernel["failures"]) == (curve, profile, [])
    assert 1 <= kernel["levels"] <= 4
    assert 1 <= kernel["fan_out"] <= 600
    assert kernel["unregistered_dsps"] == 0
    return kernel


def check_fit(root, curve, profile, adders, buckets=2**16):
    kernel = synthesise(root, curve, profile)
    leaves, coordinate_bits = {"bls12-381": (18, 384), "bn254": (9, 258)}[curve]
    # An adder has 11 products, and a leaf 11 DSPs.
    assert kernel["dsp"] == adders * 11 * leaves * 11
    # A URAM has 4,096 words of eight 9-bit bytes, which Yosys packs.
    assert kernel["uram"] == adders * (buckets // 4096) * -(-3 * coordinate_bits // 9) // 8


@pytest.mark.full
def test_the_scheduler_alone_keeps_the_timing_rules(root):
    scheduler = synthesise(root, "bls12-381", "default", "TOP=collision_scheduler")
    assert list(scheduler["blocks"]) == ["collision_scheduler"]


# One test for all the cards, since they share pieces and one report.
@pytest.mark.long
def test_every_card_fits(root):
    check_fit(root, "bls12-381", "paper", adders=1)
    check_fit(root, "bn254", "default", adders=4, buckets=2**15)
    check_fit(root, "bls12-381", "default", adders=2)
    check_fit(root, "bls12-381", "small", adders=1)
    check_fit(root, "bls12-381", "large", adders=3, buckets=45_056)
    for profile in ("small", "paper"):
        check_fit(root, "bn254", profile, adders=1)
    for profile in ("default", "small", "paper"):
        assert synthesise(root, "bls12-377", profile)["lut"] <= 500_000
