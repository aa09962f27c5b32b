// Turns the products of two G2 values' parts into the parts of their product. A product of G1
// passes unchanged. Latency: ec_pkg::join_latency(HasG2).
//
// As g^2 = g + 1, Karatsuba's m0 = a0 b0, m1 = a1 b1 and m2 = (a0 + a1) (b0 + b1) give the parts
//
//   m1 + m0,    m2 - m0,    m2 + m1.
//
// The left terms come in their order and so do the right ones, so the adder's operands only ever
// load, hold or clear. With no multiplexer, a bit takes one LUT.
module g2_join
  import field_pkg::*;
  import linear_pkg::*;
  import part_pkg::*;
#(
    parameter bit HasG2 = 1
) (
    // verilator lint_off UNUSEDSIGNAL
    input  logic  clk_i,        // neither is used without HasG2
    input  part_e next_part_i,  // of product_i in the next cycle
    // verilator lint_on UNUSEDSIGNAL
    input  wide_t product_i,
    output wide_t joined_o
);
  if (HasG2) begin : gen_g2
    part_e part_q, last_part_q;
    (* max_fanout = 256 *) logic load_waiting_q, load_left_q, clear_left_q, load_right_q, add_q;
    wide_t waiting_q, left_q, right_q;

    always_ff @(posedge clk_i) begin
      part_q <= next_part_i;
      last_part_q <= part_q;

      load_waiting_q <= next_part_i != Third;
      load_left_q <= part_q != Third;
      clear_left_q <= part_q == Whole;
      load_right_q <= part_q != Second;
      add_q <= last_part_q != Second;
    end

    always_ff @(posedge clk_i) begin
      if (load_waiting_q) waiting_q <= product_i;
      if (load_right_q) right_q <= waiting_q;
      if (clear_left_q) left_q <= '0;
      else if (load_left_q) left_q <= product_i;
      joined_o <= wide_sum_or_difference(left_q, right_q, add_q);
    end
  end else begin : gen_g1
    assign joined_o = product_i;
  end
endmodule
