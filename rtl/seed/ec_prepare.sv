// Makes a point of the table ready for the adder: x is multiplied by beta if endo_i, and y is
// negated if negate_i. One point a cycle, with a latency of ec_pkg::PrepareLatency.
//
// Beta is a polynomial with small coefficients, so beta x is a weighted sum of x's. One column of
// division brings that back to 64 bits. A plain x is divided too, and the table's y and TableZ have
// the same factor 2^-ColumnBits already.
//
// -2^63 has no negative. The host's coefficients are at most X / 2, so it does not occur.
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
    // verilator lint_on UNUSEDSIGNAL
    input  logic [protocol_pkg::EntryBits-1:0] point_i,
    input  logic                               endo_i,
    input  logic                               negate_i,
    output affine_t                            point_o
);
  localparam int unsigned BetaLatency = mul_pkg::weighted_latency(BetaRows);
  typedef logic [CoefficientBits-1:0] coefficient_t;

  operand_t x_q, y_q, late_x, signed_y_q;
  logic endo_q, late_endo;
  (* max_fanout = 256 *) logic negate_q;
  logic [BetaBits-1:0] terms[Coefficients];
  logic [Coefficients-1:0][BetaBits-1:0] chosen_q;

  always_ff @(posedge clk_i) {y_q, x_q, endo_q, negate_q} <= {point_i, endo_i, negate_i};

  delay #(
      .Width ($bits({x_q, endo_q})),
      .Cycles(BetaLatency)
  ) u_plain (
      .clk_i,
      .data_i({x_q, endo_q}),
      .data_o({late_x, late_endo})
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
      chosen_q[i]   <= late_endo ? beta_x : BetaBits'($signed(late_x[i]));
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

  if (HasG2) begin : gen_no_g2
    $error("this form of the field has no G2");
  end
endmodule
