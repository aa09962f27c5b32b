// The field as polynomials in the curve's seed X: its types, and each block's latency in cycles.
//
// A coordinate is Coefficients signed numbers, which multiply 1, X, X^2 and so on. Every array of
// coefficients here is in two's complement, lowest power first.
package field_pkg;
  import curve_pkg::*;
  import mul_pkg::weighted_latency;

  // verilator lint_off UNUSEDPARAM
  // A block that is built alone, and the twins, use only some of these.
  localparam bit KnowsG2 = 1;

  localparam int unsigned FactorBits = CoefficientBits + 1;
  localparam int unsigned ProductCoefficients = 2 * Coefficients - 1;

  typedef logic [Coefficients-1:0][CoefficientBits-1:0] operand_t;  // a coord_t, cut up
  typedef logic [Coefficients-1:0][FactorBits-1:0] factor_t;  // holds the sum of two of those
  typedef logic [ProductCoefficients-1:0][ProductBits-1:0] product_t;
  typedef logic [Coefficients-1:0][FoldBits-1:0] folded_t;
  typedef logic [Coefficients-1:0][WideBits-1:0] wide_t;  // what is mixed of those

  function automatic factor_t as_factor(operand_t operand);
    for (int i = 0; i < Coefficients; i++) as_factor[i] = FactorBits'($signed(operand[i]));
  endfunction

  // poly_divide: two cycles a column, one for the last carry, the product with X, and the last sum.
  localparam int unsigned SeedLatency = 3;
  function automatic int unsigned divide_latency(int unsigned shift);
    return 2 * (shift / ColumnBits) + 1 + SeedLatency + 1;
  endfunction

  localparam int unsigned MulLatency = mul_pkg::karatsuba_latency(Coefficients, FactorBits);
  localparam int unsigned FoldLatency =
      weighted_latency(QuotientRows) + weighted_latency(RemainderRows);
  localparam int unsigned ProductLatency = MulLatency + FoldLatency;
  localparam int unsigned ReduceLatency =
      divide_latency(SeedShift) + divide_latency(ShrinkBits - SeedShift);

  // ec_mix, from its direct products on: two additions, then the two cycles of times_constant.
  localparam int unsigned MixLatency = 4;

  // ec_first_layer, without G2's join.
  localparam int unsigned FirstLatency = ProductLatency + MixLatency + ReduceLatency;

  // ec_prepare: its input register, the product with beta, the choice, and the division.
  localparam int unsigned PrepareCycles =
      1 + weighted_latency(BetaRows) + 1 + divide_latency(ColumnBits);
  // verilator lint_on UNUSEDPARAM
endpackage
