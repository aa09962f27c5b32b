// The six factors of ec_adder's second layer, each divided by X^3 2^ShrinkBits.
// Latency: field_pkg::FirstLatency.
//
// Each coordinate is multiplied by its counterpart, and so is its sum with the next coordinate.
(* keep_hierarchy = "yes" *)
module ec_first_layer
  import curve_pkg::*;
  import field_pkg::*;
  import layer_pkg::*;
  import part_pkg::*;
#(
    // verilator lint_off UNUSEDPARAM
    parameter bit HasG2 = 0  // this form has no G2
    // verilator lint_on UNUSEDPARAM
) (
    input  logic           clk_i,
    // verilator lint_off UNUSEDSIGNAL
    input  part_e          part_i,
    // verilator lint_on UNUSEDSIGNAL
    input  operand_t [2:0] a_i,
    input  operand_t [2:0] b_i,
    output mixed_t         mixed_o
);
  folded_t direct[3], crossed[3];

  function automatic factor_t sum(operand_t left, operand_t right);
    for (int i = 0; i < Coefficients; i++) begin
      sum[i] = FactorBits'($signed(left[i])) + FactorBits'($signed(right[i]));
    end
  endfunction

  for (genvar axis = 0; axis < 3; axis++) begin : gen_axis
    localparam int unsigned Next = (axis + 1) % 3;

    operand_t a_q, b_q;
    factor_t a_sum_q, b_sum_q;
    product_t direct_product, crossed_product;

    always_ff @(posedge clk_i) begin
      a_q <= a_i[axis];
      b_q <= b_i[axis];
      a_sum_q <= sum(a_i[axis], a_i[Next]);
      b_sum_q <= sum(b_i[axis], b_i[Next]);
    end

    poly_mul u_direct (
        .clk_i,
        .a_i(as_factor(a_q)),
        .b_i(as_factor(b_q)),
        .product_o(direct_product)
    );

    poly_fold u_fold_direct (
        .clk_i,
        .product_i(direct_product),
        .folded_o (direct[axis])
    );

    poly_mul u_crossed (
        .clk_i,
        .a_i(a_sum_q),
        .b_i(b_sum_q),
        .product_o(crossed_product)
    );

    poly_fold u_fold_crossed (
        .clk_i,
        .product_i(crossed_product),
        .folded_o (crossed[axis])
    );
  end

  ec_mix u_mix (
      .clk_i,
      .direct_i (direct),
      .crossed_i(crossed),
      .mixed_o
  );
endmodule
