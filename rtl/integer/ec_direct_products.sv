// Half of the adder's first layer: (X1 X2, Y1 Y2, Z1 Z2) / R. Latency: field_pkg::MontLatency.
(* keep_hierarchy = "yes" *)
module ec_direct_products
  import curve_pkg::*;
  import field_pkg::*;
(
    input  logic         clk_i,
    input  coord_t [2:0] a_i,
    input  coord_t [2:0] b_i,
    output coord_t [2:0] products_o
);
  for (genvar axis = 0; axis < 3; axis++) begin : gen_axis
    fp_mont_mul u_mul (
        .clk_i,
        .a_i(factor_t'(a_i[axis])),
        .b_i(factor_t'(b_i[axis])),
        .product_o(products_o[axis])
    );
  end
endmodule
