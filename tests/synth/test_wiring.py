"""The checks of `make synth` that span pieces, on a design with one fault of each kind."""

from dataclasses import replace
from functools import cache

import pytest

from area import kernel, report
from codegen.floorplan import Floorplan

# A parity of 6^n bits takes n LUTs in a row, and no fewer.
FAULTY = """
(* keep_hierarchy = "yes" *)
module parity (input logic [5:0] bits_i, output logic odd_o);
  assign odd_o = ^bits_i;
endmodule

(* keep_hierarchy = "yes" *)
module bank (
    input logic clk_i, rst_i, a_i, b_i, input logic [3:0] data_i, output logic [3:0] data_o);
  logic [3:0] first_q;
  always_ff @(posedge clk_i) begin
    if (rst_i) first_q <= '0;
    else if (a_i) first_q <= data_i;
    if (rst_i) data_o <= '0;
    else if (b_i) data_o <= first_q;
  end
endmodule

module faulty (
    input logic clk, input logic [20:0] in_i, input logic [3:0] data_i,
    output logic end_o, output logic [3:0] data_o, output logic [11:0] wide_o);
  logic [5:0] start_q;
  logic [3:0] links, stages[4];
  logic rst, plain_q;
  (* max_fanout = 2 *) logic marked_q, near_q;

  parity u_first (.bits_i(start_q), .odd_o(links[0]));
  for (genvar i = 0; i < 3; i++) begin : gen_links
    parity u_next (.bits_i({links[i], in_i[5*i+:5]}), .odd_o(links[i+1]));
    bank u_bank (.clk_i(clk), .rst_i(rst), .a_i(plain_q), .b_i(marked_q), .data_i(stages[i]),
                 .data_o(stages[i+1]));
  end
  slr_crossing #(.Width(4)) u_there (.clk_i(clk), .data_i, .data_o(stages[0]));
  slr_crossing #(.Width(4)) u_back (.clk_i(clk), .data_i(stages[3]), .data_o);

  always_ff @(posedge clk) begin
    {start_q, rst, plain_q, marked_q, near_q} <= in_i[20:11];
    if (near_q) wide_o <= in_i[11:0];
    end_o <= links[3] ^ in_i[0];
  end
endmodule
"""
STREAM = {"u_there": ("SLR0", "SLR1"), "u_back": ("SLR1", "SLR0")}


@pytest.fixture(scope="module")
def mapped(root, tmp_path_factory):
    folder = tmp_path_factory.mktemp("faulty")
    (folder / "faulty.sv").write_text(FAULTY)
    files = [str(folder / "faulty.sv"), str(root / "rtl/cells/slr_crossing.sv")]

    @cache
    def instances(*without):
        source = kernel.Source("faulty", files, without=without)
        return kernel.instances(source, lambda _: False, store=folder)

    return instances


def failures(instances, places=STREAM, **limits):
    floorplan = Floorplan(places, {"all": []})
    return report.of_kernel(instances, floorplan, report.limits_of("bn254") | limits)["failures"]


def test_a_path_is_followed_through_every_piece(mapped):
    found = [line for line in failures(mapped()) if "levels" in line]
    assert found == ["5 levels from start_q to end_o"]
    assert not [line for line in failures(mapped(), levels=5) if "levels" in line]


def test_a_net_is_counted_in_every_piece_unless_it_is_a_reset_or_can_be_replicated(mapped):
    found = [line for line in failures(mapped(), fan_out=11) if "ends" in line]
    assert found == [
        "12 ends on plain_q, on its way to gen_links[0].u_bank.first_q",
        "12 ends on marked_q, on its way to gen_links[0].u_bank.data_o",
    ]


def test_the_ports_of_a_module_that_is_left_out_count_as_registers(mapped):
    summary = report.of_module(mapped("parity"), report.limits_of("bn254"))
    assert (summary["levels"], summary["lut"], summary["failures"]) == (1, 1, [])


def test_only_signals_without_a_crossing_are_refused(mapped):
    found = [line for line in failures(mapped()) if "SLR" in line]
    assert "no slr_crossing lies between end_o in SLR1 and end_o in SLR0" in found
    assert not [line for line in found if "data_" in line or "clk" in line]


@pytest.mark.parametrize(
    ("places", "failure"),
    [
        (
            {"gen_links[1].u_bank": ("SLR2", "SLR2")},
            "between gen_links[0].u_bank.data_o in SLR1 and gen_links[1].u_bank.first_q in SLR2",
        ),
        ({"gen_links[1].u_bank": ("SLR2", "SLR2")}, "between rst in SLR1 and gen_links[1].u_bank"),
        ({"u_back": ("SLR1", "SLR2")}, "between u_back.receive_q in SLR2 and data_o in SLR0"),
        ({"u_there": ("SLR0", "SLR2")}, "u_there joins SLR0 and SLR2, which are no neighbours"),
        ({"gen_links[*].u_bank": ("SLR1", "SLR2")}, "joins two SLRs, but is not just send_q and"),
        ({"u_gone": ("SLR0", "SLR0")}, "names u_gone, but the kernel has no such instance"),
    ],
)
def test_a_wrong_floorplan_is_named(mapped, places, failure):
    assert not any(failure in line for line in failures(mapped()))
    assert any(failure in line for line in failures(mapped(), STREAM | places))


def test_a_placed_block_must_keep_its_hierarchy(mapped):
    instances = [replace(each, kept=False) for each in mapped()]
    assert "u_there is in the floorplan, but has no keep_hierarchy" in failures(instances)
    assert not [line for line in failures(mapped()) if "keep_hierarchy" in line]


def test_the_wires_between_slrs_are_counted(mapped):
    assert "8 wires join SLR0 and SLR1, over the limit of 7" in failures(mapped(), slr_wires=7)
