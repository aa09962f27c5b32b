// Montgomery's product (a b + q p) / R, where R = 2^MulBits and q < R makes the division exact.
// Latency: field_pkg::MontLatency.
//
// R is so much larger than p that the result fits a coordinate with no final subtraction, though it
// may slightly exceed p. The generator checks that for each curve.
module fp_mont_mul
  import curve_pkg::*;
  import field_pkg::*;
(
    input  logic    clk_i,
    input  factor_t a_i,
    input  factor_t b_i,
    output coord_t  product_o
);
  typedef logic [MulBits-1:0] word_t;

  // verilator lint_off UNUSEDSIGNAL
  word_t [1:0] ab, q, qp;  // q is taken modulo R, and the others' top bits are zero
  // verilator lint_on UNUSEDSIGNAL
  coord_t ab_high;
  logic ab_low_top, carry;

  wide_mul u_ab (
      .clk_i,
      .a_i(word_t'(a_i)),
      .b_i(word_t'(b_i)),
      .product_o(ab)
  );

  wide_mul u_q (
      .clk_i,
      .a_i(ab[0]),
      .b_i(MontFactor),
      .product_o(q)
  );

  wide_mul u_qp (
      .clk_i,
      .a_i(q[0]),
      .b_i(word_t'(Modulus)),
      .product_o(qp)
  );

  delay #(
      .Width (CoordBits + 1),
      .Cycles(2 * MulLatency)
  ) u_wait (
      .clk_i,
      .data_i({coord_t'(ab[1]), ab[0][MulBits-1]}),
      .data_o({ab_high, ab_low_top})
  );

  // The low words add up to 0 or R, and to R only if one of them is at least R / 2.
  assign carry = ab_low_top || qp[0][MulBits-1];

  wide_sum #(
      .Width(CoordBits),
      .Terms(3)
  ) u_sum (
      .clk_i,
      .terms_i('{ab_high, coord_t'(qp[1]), coord_t'(carry)}),
      .sum_o  (product_o)
  );
endmodule
