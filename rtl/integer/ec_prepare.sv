// Makes a point of the table ready for the adder: x is multiplied by beta if endo_i, and y is
// negated if negate_i. One point a cycle, with a latency of ec_pkg::PrepareLatency.
//
// The table holds (x R, y R) for the host's R. With z = TableZ = R that is the point itself in
// projective form, so nothing is converted.
(* keep_hierarchy = "yes" *)
module ec_prepare
  import curve_pkg::*;
  import field_pkg::*;
  import ec_pkg::*;
#(
    parameter bit HasG2 = 0
) (
    input  logic                               clk_i,
    // verilator lint_off UNUSEDSIGNAL
    input  logic                               g2_i,      // this form has no G2
    input  logic [protocol_pkg::EntryBits-1:0] point_i,   // a coordinate does not fill its limbs
    // verilator lint_on UNUSEDSIGNAL
    input  logic                               endo_i,
    input  logic                               negate_i,
    output affine_t                            point_o,
    // Of endo_i and negate_i, read from the registers that applied them.
    output logic                               parity_o
);
  coord_t x_q, y_q, signed_y;
  logic endo_q;
  (* max_fanout = 256 *) logic negate_q;

  always_ff @(posedge clk_i) begin
    x_q <= point_i[0+:CoordBits];
    y_q <= point_i[protocol_pkg::EntryBits/2+:CoordBits];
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
      .terms_i('{y_q ^ {CoordBits{negate_q}}, negate_q ? Modulus + 1'b1 : '0}),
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

  delay #(
      .Cycles(PrepareLatency - 1)
  ) u_parity (
      .clk_i,
      .data_i(endo_q ^ negate_q),
      .data_o(parity_o)
  );

  if (HasG2) begin : gen_no_g2
    $error("this form of the field has no G2");
  end
endmodule
