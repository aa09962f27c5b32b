// Makes an entry of the table ready for the adder: it gives the point's image under the endomorphism
// if endo_i, and y is negated if negate_i. Both act on each part of a G2 point alone. One entry a
// cycle, with a latency of ec_pkg::PrepareLatency.
//
// G1's endomorphism multiplies x by beta, and G2's by beta^2. So the table of G2 holds the images,
// and there it is the plain point that needs a product with beta.
//
// Beta is a polynomial with small coefficients, so beta x is a weighted sum of x's. One column of
// division brings that back to 64 bits. Every x is divided, so the table's has a factor 2^ColumnBits.
//
// -2^63 has no negative. The host gives that coefficient only to infinity, which is never prepared.
(* keep_hierarchy = "yes" *)
module ec_prepare
  import curve_pkg::*;
  import field_pkg::*;
  import ec_pkg::*;
#(
    parameter bit HasG2 = 0
) (
    input  logic                               clk_i,
    input  logic                               g2_i,      // ignored without HasG2
    input  logic [protocol_pkg::EntryBits-1:0] point_i,
    input  logic                               endo_i,
    input  logic                               negate_i,
    output affine_t                            point_o,
    // Of endo_i, negate_i and with HasG2 g2_i, read from the registers that applied them.
    output logic                               parity_o
);
  localparam int unsigned BetaLatency = mul_pkg::weighted_latency(BetaRows);
  typedef logic [CoefficientBits-1:0] coefficient_t;

  operand_t x_q, y_q, late_x, signed_y_q;
  logic turns_q, late_turns;  // x is to be multiplied by beta
  (* max_fanout = 256 *) logic negate_q;
  logic late_negate;
  logic [BetaBits-1:0] terms[Coefficients];
  logic [Coefficients-1:0][BetaBits-1:0] chosen_q;

  always_ff @(posedge clk_i) begin
    {y_q, x_q, negate_q} <= {point_i, negate_i};
    turns_q <= endo_i != (HasG2 && g2_i);
  end

  delay #(
      .Width ($bits({x_q, turns_q, negate_q})),
      .Cycles(BetaLatency)
  ) u_plain (
      .clk_i,
      .data_i({x_q, turns_q, negate_q}),
      .data_o({late_x, late_turns, late_negate})
  );

  for (genvar i = 0; i < Coefficients; i++) begin : gen_coefficient
    logic [BetaBits-1:0] beta_x;

    assign terms[i] = BetaBits'($signed(x_q[i]));

    weighted_sum #(
        .Width  (BetaBits),
        .Factors(BetaFactors[i]),
        .Latency(BetaLatency)
    ) u_beta (
        .clk_i,
        .terms_i(terms),
        .sum_o  (beta_x)
    );

    always_ff @(posedge clk_i) begin
      chosen_q[i]   <= late_turns ? beta_x : BetaBits'($signed(late_x[i]));
      signed_y_q[i] <= (y_q[i] ^ {CoefficientBits{negate_q}}) + coefficient_t'(negate_q);
    end
  end

  poly_divide #(
      .InBits (BetaBits),
      .Shift  (ColumnBits),
      .OutBits(CoefficientBits)
  ) u_divide (
      .clk_i,
      .dividend_i(chosen_q),
      .quotient_o(point_o.x)
  );

  delay #(
      .Width (CoordBits),
      .Cycles(PrepareLatency - 2)
  ) u_wait (
      .clk_i,
      .data_i(signed_y_q),
      .data_o(point_o.y)
  );

  delay #(
      .Cycles(PrepareLatency - 1 - BetaLatency)
  ) u_parity (
      .clk_i,
      .data_i(late_turns ^ late_negate),
      .data_o(parity_o)
  );
endmodule
