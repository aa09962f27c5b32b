// The field as integers modulo p: its types, and the latency in cycles of each block.
package field_pkg;
  import curve_pkg::*;

  typedef logic [CoordBits:0] factor_t;  // holds the sum of two coordinates
  typedef logic [OperandBits-1:0] operand_t;  // holds any result of fp_linear
  typedef logic [2*OperandBits:0] dot_t;  // holds the sum of two products of those

  // adder_tree: three terms become one in each cycle.
  function automatic int unsigned tree_latency(int unsigned terms);
    int unsigned levels = 0;
    for (int unsigned reach = 1; reach < terms; reach *= 3) levels++;
    return levels;
  endfunction

  // wide_sum: its trees, then two cycles for the carries.
  function automatic int unsigned sum_latency(int unsigned terms);
    return tree_latency(terms) + 2;
  endfunction

  // verilator lint_off UNUSEDPARAM
  // A block that is built alone, and the twins, use only some of these.

  localparam bit KnowsG2 = 0;

  // fp_linear: the most rows that it has time to sum.
  localparam int unsigned LinearRows = 9;
  localparam int unsigned LinearLatency = sum_latency(LinearRows);

  // wide_mul: its input register, the product of the limbs as polynomials, and the final sum.
  localparam int unsigned MulLimbBits = MulBits / MulLimbs;
  localparam int unsigned MulLatency =
      1 + mul_pkg::karatsuba_latency(MulLimbs, MulLimbBits + 1) + sum_latency(3);

  localparam int unsigned MontLatency = 3 * MulLatency + sum_latency(3);

  // fp_reduce: two rounds of look-up and sum, and the choice between x and x - p.
  localparam int unsigned ReduceLatency = 1 + sum_latency(Roms + 1) + 1 + sum_latency(3) + 1;
  localparam int unsigned DotLatency = MulLatency + sum_latency(3) + ReduceLatency;

  // ec_first_layer: half of its products go through two slr_crossings, of two cycles each.
  localparam int unsigned ProductsLatency = 2 * 2 + MontLatency;
  localparam int unsigned FirstLatency = ProductsLatency + LinearLatency;

  // ec_prepare: its input register, and the product with beta.
  localparam int unsigned PrepareCycles = 1 + MontLatency;
  // verilator lint_on UNUSEDPARAM
endpackage
