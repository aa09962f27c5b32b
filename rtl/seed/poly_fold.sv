// Folds a product's eleven coefficients into six, whose value is the product's divided by X^3,
// modulo p. Latency: field_pkg::FoldLatency.
//
// It subtracts the multiple q E that cancels three coefficients at the bottom and two at the top.
// E begins and ends with 1, so both q and the rest are small weighted sums. Working from both ends
// keeps their factors small: a coefficient of a folded product sums at most 21 products of
// coefficients. Each of those may be of two sums of two, so FoldBits hold 21 * 2^128.
module poly_fold
  import curve_pkg::*;
  import field_pkg::*;
(
    input  logic     clk_i,
    input  product_t product_i,
    output folded_t  folded_o
);
  localparam int unsigned Quotients = ProductCoefficients - Coefficients;

  logic [FoldBits-1:0] product[ProductCoefficients], quotient[Quotients];

  for (genvar k = 0; k < ProductCoefficients; k++) begin : gen_product
    assign product[k] = FoldBits'($signed(product_i[k]));
  end

  for (genvar j = 0; j < Quotients; j++) begin : gen_quotient
    weighted_sum #(
        .Width  (FoldBits),
        .Factors(QuotientFactors[j]),
        .Latency(mul_pkg::weighted_latency(QuotientRows))
    ) u_sum (
        .clk_i,
        .terms_i(product),
        .sum_o  (quotient[j])
    );
  end

  for (genvar k = 0; k < Coefficients; k++) begin : gen_remainder
    logic [FoldBits-1:0] terms[Quotients+1];

    for (genvar j = 0; j < Quotients; j++) begin : gen_term
      assign terms[j] = quotient[j];
    end

    delay #(
        .Width (FoldBits),
        .Cycles(mul_pkg::weighted_latency(QuotientRows))
    ) u_kept (
        .clk_i,
        .data_i(product[FoldedBelow+k]),
        .data_o(terms[Quotients])
    );

    weighted_sum #(
        .Width  (FoldBits),
        .Factors(RemainderFactors[k]),
        .Latency(mul_pkg::weighted_latency(RemainderRows))
    ) u_sum (
        .clk_i,
        .terms_i(terms),
        .sum_o  (folded_o[k])
    );
  end
endmodule
