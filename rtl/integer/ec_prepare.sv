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
(
    input  logic                               clk_i,
    // verilator lint_off UNUSEDSIGNAL
    input  logic [protocol_pkg::EntryBits-1:0] point_i,   // a coordinate does not fill its limbs
    // verilator lint_on UNUSEDSIGNAL
    input  logic                               endo_i,
    input  logic                               negate_i,
    output affine_t                            point_o
);
  coord_t stored_q[StoredCoords];
  coord_t signed_y;
  logic endo_q;
  (* max_fanout = 256 *) logic negate_q;

  always_ff @(posedge clk_i) begin
    for (int i = 0; i < StoredCoords; i++) stored_q[i] <= point_i[i*StoredBits+:CoordBits];
    endo_q   <= endo_i;
    negate_q <= negate_i;
  end

  if (TableHasBetaX) begin : gen_choose
    delay #(
        .Width (CoordBits),
        .Cycles(PrepareLatency - 1)
    ) u_wait (
        .clk_i,
        .data_i(stored_q[endo_q ? 1 : 0]),
        .data_o(point_o.x)
    );
  end else begin : gen_multiply
    // Multiplying by one saves a delay line around the multiplier.
    fp_mont_mul u_mul (
        .clk_i,
        .a_i(factor_t'(stored_q[0])),
        .b_i(endo_q ? factor_t'(MontBeta) : factor_t'(MontOne)),
        .product_o(point_o.x)
    );
  end

  // p - y = ~y + (p + 1)
  wide_sum #(.Width(CoordBits)) u_negate (
      .clk_i,
      .terms_i('{stored_q[StoredCoords-1] ^ {CoordBits{negate_q}}, negate_q ? Modulus + 1'b1 : '0}),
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
