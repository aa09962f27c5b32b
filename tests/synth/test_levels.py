"""Carry chains in series count as levels, within a piece and across its borders."""

import pytest

from area import kernel, report

# Each sum is one LUT and one chain of four cells.
SERIES = """
(* keep_hierarchy = "yes" *)
module add (input logic [15:0] a_i, b_i, output logic [15:0] sum_o);
  assign sum_o = a_i + b_i;
endmodule

module across #(parameter int Sums = 1) (
    input logic clk, input logic [Sums:0][15:0] terms_i, output logic [15:0] total_o);
  logic [15:0] partial[Sums+1];
  assign partial[0] = terms_i[0];
  for (genvar i = 0; i < Sums; i++) add u_add (partial[i], terms_i[i+1], partial[i+1]);
  always_ff @(posedge clk) total_o <= partial[Sums];
endmodule

// Turning each sum stops Yosys from making one tree of the three.
module in_one (input logic clk, input logic [3:0][15:0] terms_i, output logic [15:0] total_o);
  logic [15:0] first, second;
  assign first = terms_i[0] + terms_i[1];
  assign second = {first[0], first[15:1]} + terms_i[2];
  always_ff @(posedge clk) total_o <= {second[0], second[15:1]} + terms_i[3];
endmodule

(* keep_hierarchy = "yes" *)
module mix (input logic [15:0] a_i, b_i, output logic [15:0] mixed_o);
  assign mixed_o = a_i ^ b_i;
endmodule

// Two paths of one level meet in a sum. Only the one that has passed a chain gains two more.
module meeting #(parameter bit Swap = 0) (
    input logic clk, input logic [1:0][15:0] mixed_i, added_i, output logic [15:0] total_o);
  logic [15:0] paths[2], total;
  mix u_mix (mixed_i[0], mixed_i[1], paths[0]);
  add u_early (added_i[0], added_i[1], paths[1]);
  add u_late (paths[Swap], paths[!Swap], total);
  always_ff @(posedge clk) total_o <= total;
endmodule
"""


@pytest.fixture(scope="module")
def summary(tmp_path_factory):
    folder = tmp_path_factory.mktemp("series")
    (folder / "series.sv").write_text(SERIES)

    def of(top, *settings):
        source = kernel.Source(top, [str(folder / "series.sv")], settings)
        instances = kernel.instances(source, lambda _: False, store=folder)
        return report.of_module(instances, report.limits_of("bn254"))

    return of


def test_each_chain_after_the_first_is_one_level(summary):
    found = summary("across", "Sums=2")
    assert (found["levels"], found["failures"]) == (3, [])


@pytest.mark.parametrize("design", [("across", "Sums=3"), ("in_one",)], ids=lambda d: d[0])
def test_three_sums_in_series_are_refused_though_they_are_three_luts(summary, design):
    found = summary(*design)
    assert (found["lut"], found["failures"]) == (3 * 16, ["5 levels from terms_i to total_o"])


@pytest.mark.parametrize("swap", [0, 1])
def test_a_path_with_a_chain_is_followed_before_one_with_as_many_levels(summary, swap):
    block = summary("meeting", f"Swap={swap}")["blocks"]["meeting"]
    assert (block["levels"], block["longest_path"]) == (3, "from added_i to total_o")
