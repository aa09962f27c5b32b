// (a b + c d) mod p, or (a b - c d) mod p, with one reduction for both products.
// Latency: field_pkg::DotLatency.
(* keep_hierarchy = "yes" *)
module fp_dot
  import curve_pkg::*;
  import field_pkg::*;
#(
    parameter bit Subtract = 0
) (
    input  logic     clk_i,
    input  operand_t a_i,
    input  operand_t b_i,
    input  operand_t c_i,
    input  operand_t d_i,
    output coord_t   sum_o
);
  // verilator lint_off UNUSEDSIGNAL
  logic [2*MulBits-1:0] ab, cd;  // zero above 2 OperandBits
  // verilator lint_on UNUSEDSIGNAL
  dot_t sum;

  wide_mul u_ab (
      .clk_i,
      .a_i(MulBits'(a_i)),
      .b_i(MulBits'(b_i)),
      .product_o(ab)
  );

  wide_mul u_cd (
      .clk_i,
      .a_i(MulBits'(c_i)),
      .b_i(MulBits'(d_i)),
      .product_o(cd)
  );

  // DotOffset - c d = ~(c d) + (DotOffset + 1), which is not negative.
  localparam dot_t Offset = Subtract ? DotOffset + 1'b1 : '0;

  wide_sum #(
      .Width($bits(dot_t)),
      .Terms(3)
  ) u_sum (
      .clk_i,
      .terms_i('{dot_t'(ab), dot_t'(cd) ^ {$bits(dot_t){Subtract}}, Offset}),
      .sum_o  (sum)
  );

  fp_reduce u_reduce (
      .clk_i,
      .value_i  (sum),
      .residue_o(sum_o)
  );
endmodule
