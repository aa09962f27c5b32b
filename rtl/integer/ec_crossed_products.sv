// Half of the adder's first layer: each coordinate is added to the next, and the sums multiplied.
// The results are (X1 + Y1) (X2 + Y2) / R, then the same for Y and Z, then for Z and X.
// Latency: field_pkg::ProductsLatency.
module ec_crossed_products
  import curve_pkg::*;
  import field_pkg::*;
(
    input  logic         clk_i,
    input  coord_t [2:0] a_i,
    input  coord_t [2:0] b_i,
    output coord_t [2:0] products_o
);
  for (genvar axis = 0; axis < 3; axis++) begin : gen_axis
    localparam int unsigned Next = (axis + 1) % 3;

    factor_t a_sum, b_sum;
    coord_t product;

    wide_sum #(.Width($bits(factor_t))) u_a_sum (
        .clk_i,
        .terms_i('{factor_t'(a_i[axis]), factor_t'(a_i[Next])}),
        .sum_o  (a_sum)
    );

    wide_sum #(.Width($bits(factor_t))) u_b_sum (
        .clk_i,
        .terms_i('{factor_t'(b_i[axis]), factor_t'(b_i[Next])}),
        .sum_o  (b_sum)
    );

    fp_mont_mul u_mul (
        .clk_i,
        .a_i(a_sum),
        .b_i(b_sum),
        .product_o(product)
    );

    delay #(
        .Width (CoordBits),
        .Cycles(ProductsLatency - sum_latency(2) - MontLatency)
    ) u_pad (
        .clk_i,
        .data_i(product),
        .data_o(products_o[axis])
    );
  end
endmodule
