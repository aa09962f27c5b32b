// What ec_adder needs to know of a second layer that is a cross product.
package layer_pkg;
  // Its factors, named as in ec_adder.
  typedef struct packed {
    part_pkg::part_e part;
    curve_pkg::coord_t plus, minus;  // yy + beta zz and yy - beta zz
    curve_pkg::coord_t s, t;  // xy + plus and alpha xx + minus
    curve_pkg::coord_t xz_beta, yz;
  } mixed_t;

  // verilator lint_off UNUSEDPARAM
  // A block that is built alone uses only some of these.
  // Both leave out G2's join. ec_cross_product has one subtraction before a product, and two after.
  localparam int unsigned CrossLatency =
      1 + field_pkg::ProductLatency + 2 + field_pkg::ReduceLatency;
  localparam int unsigned SecondLatency = 2 * ec_pkg::CrossingLatency + CrossLatency;
  // verilator lint_on UNUSEDPARAM
endpackage
