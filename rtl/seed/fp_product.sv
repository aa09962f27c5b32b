// The product of two polynomials, folded to six coefficients, which divides it by X^3 modulo p.
// Latency: field_pkg::ProductLatency.
module fp_product
  import curve_pkg::*;
  import field_pkg::*;
(
    input  logic    clk_i,
    input  factor_t a_i,
    input  factor_t b_i,
    output wide_t   product_o
);
  product_t product;
  folded_t  folded;

  poly_mul u_mul (
      .clk_i,
      .a_i,
      .b_i,
      .product_o(product)
  );

  poly_fold u_fold (
      .clk_i,
      .product_i(product),
      .folded_o (folded)
  );

  for (genvar i = 0; i < Coefficients; i++) begin : gen_widen
    assign product_o[i] = WideBits'($signed(folded[i]));
  end
endmodule
