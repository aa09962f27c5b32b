// a b + c d, or a b - c d, divided by X^3 2^ShrinkBits modulo p, with one reduction for both
// products. Latency: field_pkg::DotLatency.
//
// A coefficient of the sum is at most 12 * 2^126, which fits ProductBits. Folded, it is at most
// 2 * 21 * 2^126, which fits FoldBits.
(* keep_hierarchy = "yes" *)
module fp_dot
  import curve_pkg::*;
  import field_pkg::*;
#(
    parameter bit Subtract = 0
) (
    input  logic     clk_i,
    input  operand_t a_i,
    input  operand_t b_i,
    input  operand_t c_i,
    input  operand_t d_i,
    output coord_t   sum_o
);
  product_t ab, cd, sum_q;
  folded_t folded;
  unshrunk_t unshrunk;

  poly_mul u_ab (
      .clk_i,
      .a_i(as_factor(a_i)),
      .b_i(as_factor(b_i)),
      .product_o(ab)
  );

  poly_mul u_cd (
      .clk_i,
      .a_i(as_factor(c_i)),
      .b_i(as_factor(d_i)),
      .product_o(cd)
  );

  for (genvar k = 0; k < ProductCoefficients; k++) begin : gen_sum
    always_ff @(posedge clk_i) sum_q[k] <= Subtract ? ab[k] - cd[k] : ab[k] + cd[k];
  end

  poly_fold u_fold (
      .clk_i,
      .product_i(sum_q),
      .folded_o (folded)
  );

  for (genvar i = 0; i < Coefficients; i++) begin : gen_widen
    assign unshrunk[i] = MixBits'($signed(folded[i]));
  end

  poly_shrink u_shrink (
      .clk_i,
      .value_i (unshrunk),
      .shrunk_o(sum_o)
  );
endmodule
