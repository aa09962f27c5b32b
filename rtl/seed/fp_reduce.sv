// Shrinks any coefficients of WideBits into a coordinate's, and divides the value by 2^ShrinkBits
// modulo p. Latency: field_pkg::ReduceLatency.
//
// By poly_divide's bound, 2^135 falls below 2^87 + X, and then below 2^56 + X / 2. That is less
// than 0.83 * 2^63, since X < 0.821 * 2^64. The generator checks that the result fits.
module fp_reduce
  import curve_pkg::*;
  import field_pkg::*;
(
    input  logic   clk_i,
    input  wide_t  value_i,
    output coord_t residue_o
);
  localparam int unsigned HalfwayBits = WideBits - SeedShift + 1;

  logic [Coefficients-1:0][HalfwayBits-1:0] halfway;

  poly_divide #(
      .InBits (WideBits),
      .Shift  (SeedShift),
      .OutBits(HalfwayBits)
  ) u_first (
      .clk_i,
      .dividend_i(value_i),
      .quotient_o(halfway)
  );

  poly_divide #(
      .InBits (HalfwayBits),
      .Shift  (ShrinkBits - SeedShift),
      .OutBits(CoefficientBits)
  ) u_second (
      .clk_i,
      .dividend_i(halfway),
      .quotient_o(residue_o)
  );
endmodule
