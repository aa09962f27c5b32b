// The product of two polynomials, unreduced. Latency: field_pkg::MulLatency.
//
// A coefficient of the product sums at most six products of 65 signed bits, so its magnitude is at
// most 6 * 2^128, which ProductBits hold.
module poly_mul
  import curve_pkg::*;
  import field_pkg::*;
(
    input  logic     clk_i,
    input  factor_t  a_i,
    input  factor_t  b_i,
    output product_t product_o
);
  logic signed [FactorBits-1:0] a[Coefficients], b[Coefficients];
  logic [ProductBits-1:0] product[ProductCoefficients];

  for (genvar i = 0; i < Coefficients; i++) begin : gen_factor
    assign a[i] = a_i[i];
    assign b[i] = b_i[i];
  end

  karatsuba #(
      .Limbs  (Coefficients),
      .Bits   (FactorBits),
      .SumBits(ProductBits)
  ) u_karatsuba (
      .clk_i,
      .a_i(a),
      .b_i(b),
      .product_o(product)
  );

  for (genvar k = 0; k < ProductCoefficients; k++) begin : gen_product
    assign product_o[k] = product[k];
  end
endmodule
