// The product of two elements in nine leaves, unreduced and modulo 2^WideBits.
// Latency: field_pkg::ProductLatency.
//
// For A + B v and C + D v, let low = A C, high = B D and sums = (A + B) (C + D), all in Z[w]. As
// v^2 = 2 w^2 (1 - v), the product is
//
//   lower + (sums - high - lower) v,      with lower = low + 2 w^2 high.
//
// A coefficient of a product of two coordinates is at most 2^130. Factors that are sums of two may
// wrap it around, which does no harm, since only what is mixed of the products must fit.
module fp_product
  import curve_pkg::*;
  import field_pkg::*;
(
    input  logic    clk_i,
    input  factor_t a_i,
    input  factor_t b_i,
    output wide_t   product_o
);
  localparam int unsigned SumBits = FactorBits + 1;
  typedef logic [1:0][WideBits-1:0] half_t;

  logic [1:0][SumBits-1:0] a_sum_q, b_sum_q;
  half_t low, high, sums, high_q, lower_q, upper_q;
  logic [WideBits-1:0] low_0_q, high_gap_q, lower_1_q;

  for (genvar k = 0; k < 2; k++) begin : gen_sum
    always_ff @(posedge clk_i) begin
      a_sum_q[k] <= SumBits'($signed(a_i[k])) + SumBits'($signed(a_i[k+2]));
      b_sum_q[k] <= SumBits'($signed(b_i[k])) + SumBits'($signed(b_i[k+2]));
    end
  end

  eisenstein_mul u_low (
      .clk_i,
      .a_i(a_i[1:0]),
      .b_i(b_i[1:0]),
      .product_o(low)
  );

  eisenstein_mul u_high (
      .clk_i,
      .a_i(a_i[3:2]),
      .b_i(b_i[3:2]),
      .product_o(high)
  );

  // This one is a cycle behind the others.
  eisenstein_mul #(.Bits(SumBits)) u_sums (
      .clk_i,
      .a_i(a_sum_q),
      .b_i(b_sum_q),
      .product_o(sums)
  );

  // w^2 (h0 + h1 w) = (h1 - h0) - h0 w
  always_ff @(posedge clk_i) begin
    low_0_q <= low[0];
    high_q <= high;
    high_gap_q <= high[1] - high[0];
    lower_1_q <= low[1] - (high[0] << 1);

    lower_q <= {lower_1_q, low_0_q + (high_gap_q << 1)};
    upper_q <= {sums[1] - high_q[1], sums[0] - high_q[0]};

    product_o <= {upper_q[1] - lower_q[1], upper_q[0] - lower_q[0], lower_q};
  end
endmodule
