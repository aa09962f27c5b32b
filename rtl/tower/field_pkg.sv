// The field as a tower over Z[w]: its types, and each block's latency in cycles.
//
// An element is a0 + a1 w + (b0 + b1 w) v, where w^2 = -1 - w and v^2 = 2 w^2 (1 - v). Its
// coefficients are in two's complement, and every array has them in that order from index 0.
// Nothing carries from one coefficient to the next.
package field_pkg;
  import curve_pkg::*;

  // verilator lint_off UNUSEDPARAM
  // A block that is built alone, and the twins, use only some of these.
  localparam bit KnowsG2 = 1;

  localparam int unsigned QuotientBits = CoefficientBits[0];  // the widest coefficient's
  localparam int unsigned FactorBits = CoefficientBits[0] + 1;
  localparam int unsigned JoinBits = WideBits;

  // A coord_t, cut up.
  typedef struct packed {
    logic signed [CoefficientBits[3]-1:0] b1;
    logic signed [CoefficientBits[2]-1:0] b0;
    logic signed [CoefficientBits[1]-1:0] a1;
    logic signed [CoefficientBits[0]-1:0] a0;
  } element_t;

  typedef logic [Coefficients-1:0][FactorBits-1:0] factor_t;  // holds the sum of two of those
  typedef logic [Coefficients-1:0][WideBits-1:0] wide_t;  // products, and what is mixed of them

  // The lowest bit of coefficient k in a coord_t.
  function automatic int unsigned coefficient_low(int unsigned k);
    int unsigned low = 0;
    for (int unsigned i = 0; i < k; i++) low += CoefficientBits[i];
    return low;
  endfunction

  function automatic factor_t as_factor(element_t e);
    return {FactorBits'(e.b1), FactorBits'(e.b0), FactorBits'(e.a1), FactorBits'(e.a0)};
  endfunction

  // eisenstein_mul: a subtraction before its leaves, and one after.
  localparam int unsigned EisensteinLatency = 1 + mul_pkg::tiled_latency(FactorBits) + 1;

  // fp_product: the three cycles of its additions.
  localparam int unsigned ProductLatency = EisensteinLatency + 3;

  // Each table_row takes a cycle.
  function automatic int unsigned most_quotient_rows();
    int unsigned most = 0;
    for (int k = 0; k < Coefficients; k++) begin
      if (FirstQuotientRow[k+1] - FirstQuotientRow[k] > most) begin
        most = FirstQuotientRow[k+1] - FirstQuotientRow[k];
      end
    end
    return most;
  endfunction

  localparam int unsigned QuotientLatency = most_quotient_rows();
  localparam int unsigned RestLatency = mul_pkg::weighted_latency(RestRows);
  localparam int unsigned RemainderLatency = (QuotientBits + DigitBits - 1) / DigitBits;
  localparam int unsigned ReduceLatency = QuotientLatency + RestLatency + RemainderLatency;

  // ec_mix, from its direct products on: two additions, then the two cycles of times_constant.
  localparam int unsigned MixLatency = 4;

  // ec_first_layer, without G2's join.
  localparam int unsigned FirstLatency = ProductLatency + MixLatency + ReduceLatency;

  // ec_prepare: its input register, and one subtraction.
  localparam int unsigned PrepareCycles = 2;
  // verilator lint_on UNUSEDPARAM
endpackage
