// Makes a point of the table ready for the adder: x is multiplied by beta if endo_i, and y is
// negated if negate_i. One point a cycle, with a latency of ec_pkg::PrepareLatency.
module ec_prepare
  import curve_pkg::*;
  import field_pkg::*;
  import ec_pkg::*;
(
    input  logic    clk_i,
    input  affine_t point_i,
    input  logic    endo_i,
    input  logic    negate_i,
    output affine_t point_o
);
  coord_t x_q, y_q, signed_y;
  logic endo_q, negate_q;

  always_ff @(posedge clk_i) begin
    x_q <= point_i.x;
    y_q <= negate_i ? ~point_i.y : point_i.y;
    endo_q <= endo_i;
    negate_q <= negate_i;
  end

  // Multiplying by one saves a delay line around the multiplier.
  fp_mont_mul u_mul (
      .clk_i,
      .a_i(factor_t'(x_q)),
      .b_i(endo_q ? factor_t'(MontBeta) : factor_t'(MontOne)),
      .product_o(point_o.x)
  );

  // p - y = ~y + (p + 1)
  wide_sum #(.Width(CoordBits)) u_negate (
      .clk_i,
      .terms_i('{y_q, negate_q ? Modulus + 1'b1 : '0}),
      .sum_o  (signed_y)
  );

  delay #(
      .Width (CoordBits),
      .Cycles(PrepareLatency - 1 - sum_latency(2))
  ) u_wait (
      .clk_i,
      .data_i(signed_y),
      .data_o(point_o.y)
  );
endmodule
