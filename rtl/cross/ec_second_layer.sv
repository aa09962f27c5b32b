// ec_adder's second layer in five products. They share terms, so all lie in one SLR.
// Latency: layer_pkg::SecondLatency + ec_pkg::join_latency(HasG2).
module ec_second_layer
  import curve_pkg::*;
  import layer_pkg::*;
#(
    parameter bit HasG2 = 0
) (
    input  logic   clk_i,
    input  mixed_t mixed_i,
    output point_t sum_o
);
  mixed_t far_mixed;
  point_t far_sum;

  slr_crossing #(.Width($bits(mixed_t))) u_there (
      .clk_i,
      .data_i(mixed_i),
      .data_o(far_mixed)
  );

  ec_cross_product #(.HasG2(HasG2)) u_cross (
      .clk_i,
      .mixed_i(far_mixed),
      .sum_o  (far_sum)
  );

  slr_crossing #(.Width($bits(point_t))) u_back (
      .clk_i,
      .data_i(far_sum),
      .data_o(sum_o)
  );
endmodule
