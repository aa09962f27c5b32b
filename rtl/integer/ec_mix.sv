// Turns the six products of the adder's first layer into the operands of its second.
// Latency: field_pkg::LinearLatency.
module ec_mix
  import curve_pkg::*;
  import layer_pkg::*;
(
    input  logic   clk_i,
    input  point_t direct_i,
    input  point_t crossed_i,
    output mixed_t mixed_o
);
  coord_t xx, yy, zz;

  assign {zz, yy, xx} = direct_i;

  fp_linear #(.Factors('{1, -1, -1})) u_xy (
      .clk_i,
      .terms_i('{crossed_i.x, xx, yy}),
      .sum_o  (mixed_o.xy)
  );

  fp_linear #(.Factors('{1, -1, -1})) u_yz (
      .clk_i,
      .terms_i('{crossed_i.y, yy, zz}),
      .sum_o  (mixed_o.yz)
  );

  fp_linear #(.Factors('{ThreeB, -ThreeB, -ThreeB})) u_xz_3b (
      .clk_i,
      .terms_i('{crossed_i.z, zz, xx}),
      .sum_o  (mixed_o.xz_3b)
  );

  fp_linear #(.Factors('{3, 0, 0})) u_xx_3 (
      .clk_i,
      .terms_i('{xx, yy, zz}),
      .sum_o  (mixed_o.xx_3)
  );

  fp_linear #(.Factors('{0, 1, ThreeB})) u_yy_plus (
      .clk_i,
      .terms_i('{xx, yy, zz}),
      .sum_o  (mixed_o.yy_plus)
  );

  fp_linear #(.Factors('{0, 1, -ThreeB})) u_yy_minus (
      .clk_i,
      .terms_i('{xx, yy, zz}),
      .sum_o  (mixed_o.yy_minus)
  );
endmodule
