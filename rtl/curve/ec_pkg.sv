// The latency in cycles of the blocks that work on points.
package ec_pkg;
  // verilator lint_off UNUSEDPARAM
  // A block that is built alone, and the twins, use only some of these.
  localparam int unsigned CrossingLatency = 2;  // of slr_crossing
  localparam int unsigned AdderLatency = 128;
  localparam int unsigned PrepareLatency = field_pkg::PrepareCycles;
  // verilator lint_on UNUSEDPARAM

  // g2_join, which each layer of the adder passes once.
  function automatic int unsigned join_latency(bit has_g2);
    return has_g2 ? 3 : 0;
  endfunction
endpackage
