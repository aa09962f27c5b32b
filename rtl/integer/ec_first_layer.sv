// The six factors of ec_adder's second layer, each divided by Montgomery's R.
// Latency: field_pkg::FirstLatency.
//
// On a wide curve these multipliers outgrow an SLR, so xx, yy and zz may be made in the next one
// while the other three products wait for their sums.
(* keep_hierarchy = "yes" *)
module ec_first_layer
  import curve_pkg::*;
  import layer_pkg::*;
  import part_pkg::*;
#(
    // verilator lint_off UNUSEDPARAM
    parameter bit HasG2 = 0  // this form has no G2
    // verilator lint_on UNUSEDPARAM
) (
    input  logic   clk_i,
    // verilator lint_off UNUSEDSIGNAL
    input  part_e  part_i,  // this form has no G2
    // verilator lint_on UNUSEDSIGNAL
    input  point_t a_i,
    input  point_t b_i,
    output mixed_t mixed_o
);
  point_t far_a, far_b, far_direct, direct, crossed;

  slr_crossing #(.Width(2 * $bits(point_t))) u_to_direct (
      .clk_i,
      .data_i({a_i, b_i}),
      .data_o({far_a, far_b})
  );

  ec_direct_products u_direct (
      .clk_i,
      .a_i(far_a),
      .b_i(far_b),
      .products_o(far_direct)
  );

  slr_crossing #(.Width($bits(point_t))) u_from_direct (
      .clk_i,
      .data_i(far_direct),
      .data_o(direct)
  );

  ec_crossed_products u_crossed (
      .clk_i,
      .a_i,
      .b_i,
      .products_o(crossed)
  );

  ec_mix u_mix (
      .clk_i,
      .direct_i (direct),
      .crossed_i(crossed),
      .mixed_o
  );
endmodule
