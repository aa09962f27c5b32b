// Multiplies a value of G1 by G1Factor, and a value of G2 by g. Latency: two cycles.
//
// The parts e0, e1 and e2 of a value, times g, are e1, e2 and e2 + e1. So the first two results are
// each the part that follows, added to zero.
module times_constant
  import field_pkg::*;
  import linear_pkg::*;
  import part_pkg::*;
#(
    parameter bit HasG2    = 1,
    parameter int G1Factor = -3  // one plus or minus a power of two
) (
    input  logic  clk_i,
    input  part_e next_part_i,  // of value_i in the next cycle
    input  wide_t value_i,
    output wide_t product_o
);
  localparam bit G1Adds = G1Factor > 1;
  localparam int unsigned G1Shift = $clog2(G1Adds ? G1Factor - 1 : 1 - G1Factor);

  part_e part_q, last_part;
  (* max_fanout = 256 *) part_e last_part_q;
  (* max_fanout = 256 *) logic clear_q, second_q;
  wide_t left_q, e1_q, right;

  always_ff @(posedge clk_i) begin
    part_q <= next_part_i;
    last_part_q <= part_q;
    clear_q <= !ends(next_part_i);
    second_q <= next_part_i == Second;
  end

  assign last_part = HasG2 ? last_part_q : Whole;

  always_comb begin
    unique case (last_part)
      Whole:   right = wide_shifted(left_q, G1Shift);
      Third:   right = e1_q;
      default: right = value_i;
    endcase
  end

  always_ff @(posedge clk_i) begin
    left_q <= HasG2 && clear_q ? '0 : value_i;
    if (second_q) e1_q <= value_i;
    product_o <= wide_sum_or_difference(left_q, right, G1Adds || last_part != Whole);
  end
endmodule
