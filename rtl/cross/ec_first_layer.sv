// The six factors of ec_adder's second layer.
// Latency: field_pkg::FirstLatency + ec_pkg::join_latency(HasG2).
//
// Each coordinate is multiplied by its counterpart, and a cycle later so is its sum with the next
// coordinate. The field's form supplies fp_product and ec_mix.
(* keep_hierarchy = "yes" *)
module ec_first_layer
  import curve_pkg::*;
  import field_pkg::*;
  import layer_pkg::*;
  import linear_pkg::*;
  import part_pkg::*;
#(
    parameter bit HasG2 = 0
) (
    input  logic         clk_i,
    input  part_e        part_i,
    input  coord_t [2:0] a_i,
    input  coord_t [2:0] b_i,
    output mixed_t       mixed_o
);
  localparam int unsigned MixAt = ProductLatency + ec_pkg::join_latency(HasG2);

  part_e parts[MixAt+1];
  wide_t direct[3], crossed[3];

  part_history #(.Length($size(parts))) u_parts (
      .clk_i,
      .part_i,
      .parts_o(parts)
  );

  for (genvar axis = 0; axis < 3; axis++) begin : gen_axis
    localparam int unsigned Next = (axis + 1) % 3;

    factor_t a_sum_q, b_sum_q;
    wide_t direct_product, crossed_product;

    fp_product u_direct (
        .clk_i,
        .a_i(as_factor(a_i[axis])),
        .b_i(as_factor(b_i[axis])),
        .product_o(direct_product)
    );

    g2_join #(.HasG2(HasG2)) u_join_direct (
        .clk_i,
        .next_part_i(parts[ProductLatency-1]),
        .product_i(direct_product),
        .joined_o(direct[axis])
    );

    always_ff @(posedge clk_i) begin
      a_sum_q <= factor_sum(a_i[axis], a_i[Next]);
      b_sum_q <= factor_sum(b_i[axis], b_i[Next]);
    end

    fp_product u_crossed (
        .clk_i,
        .a_i(a_sum_q),
        .b_i(b_sum_q),
        .product_o(crossed_product)
    );

    g2_join #(.HasG2(HasG2)) u_join_crossed (
        .clk_i,
        .next_part_i(parts[ProductLatency]),
        .product_i(crossed_product),
        .joined_o(crossed[axis])
    );
  end

  ec_mix #(.HasG2(HasG2)) u_mix (
      .clk_i,
      .next_part_i(parts[MixAt-1]),
      .direct_i(direct),
      .crossed_i(crossed),
      .mixed_o
  );
endmodule
