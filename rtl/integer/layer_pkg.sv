// What ec_adder needs to know of a second layer of three pairs of products.
package layer_pkg;
  // Its factors, named as in ec_adder for alpha = 3 and beta = 3b.
  typedef struct packed {
    field_pkg::operand_t xy, yz;
    field_pkg::operand_t xz_3b, xx_3;
    field_pkg::operand_t yy_plus, yy_minus;  // yy + 3b zz and yy - 3b zz
  } mixed_t;

  // verilator lint_off UNUSEDPARAM
  // A block that is built alone may not use it.
  localparam int unsigned SecondLatency = 2 * ec_pkg::CrossingLatency + field_pkg::DotLatency;
  // verilator lint_on UNUSEDPARAM
endpackage
