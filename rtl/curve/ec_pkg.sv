// What the blocks that work on points share, and their latency in cycles.
package ec_pkg;
  // verilator lint_off UNUSEDPARAM
  // A block that is built alone, and the twins, use only some of these.
  localparam int unsigned CrossingLatency = 2;  // of slr_crossing
  localparam int unsigned AdderLatency = 128;
  localparam int unsigned PrepareLatency = field_pkg::PrepareCycles;
  // verilator lint_on UNUSEDPARAM

  // The operands of the adder's second layer, named as in ec_adder.
  typedef struct packed {
    field_pkg::operand_t xy, yz;
    field_pkg::operand_t xz_3b, xx_3;
    field_pkg::operand_t yy_plus, yy_minus;  // yy + 3b zz and yy - 3b zz
  } mixed_t;
endpackage
