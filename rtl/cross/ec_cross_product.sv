// The sum's coordinates from the first layer's factors.
// Latency: layer_pkg::CrossLatency + ec_pkg::join_latency(HasG2).
//
// The six products of ec_adder's formulas are a cross product, which needs only five:
//
//   X3 = xy minus - xz_beta yz
//   Y3 = (s t - xy minus) - (s - xz_beta) (t - minus)
//   Z3 = (s t - xy minus) - plus (t - yz)                    where xy = s - plus
//
// Multiplied out, Z3 is the longest, with five products of two coordinates. G2's join makes that
// ten, and wide_t must hold them. The field's form supplies fp_product and fp_reduce.
(* keep_hierarchy = "yes" *)
module ec_cross_product
  import curve_pkg::*;
  import field_pkg::*;
  import layer_pkg::*;
  import linear_pkg::*;
#(
    parameter bit HasG2 = 0
) (
    input  logic         clk_i,
    input  mixed_t       mixed_i,
    output coord_t [2:0] sum_o
);
  // A product is named after the coordinate that alone needs it, or else after its factors.
  typedef enum {
    OfX,
    OfY,
    OfZ,
    ST,
    XyMinus,
    Products
  } product_e;

  localparam int unsigned JoinAt = 1 + ProductLatency + 2;

  factor_t left_q[Products], right_q[Products];
  wide_t products[Products];
  wide_t x_q, shared_q, of_y_q, of_z_q, unjoined_q[3];
  part_pkg::part_e parts[JoinAt];

  always_ff @(posedge clk_i) begin
    left_q[OfX] <= as_factor(mixed_i.xz_beta);
    right_q[OfX] <= as_factor(mixed_i.yz);
    left_q[OfY] <= factor_difference(mixed_i.s, mixed_i.xz_beta);
    right_q[OfY] <= factor_difference(mixed_i.t, mixed_i.minus);
    left_q[OfZ] <= as_factor(mixed_i.plus);
    right_q[OfZ] <= factor_difference(mixed_i.t, mixed_i.yz);
    left_q[ST] <= as_factor(mixed_i.s);
    right_q[ST] <= as_factor(mixed_i.t);
    left_q[XyMinus] <= factor_difference(mixed_i.s, mixed_i.plus);
    right_q[XyMinus] <= as_factor(mixed_i.minus);
  end

  for (genvar n = 0; n < Products; n++) begin : gen_product
    fp_product u_product (
        .clk_i,
        .a_i(left_q[n]),
        .b_i(right_q[n]),
        .product_o(products[n])
    );
  end

  always_ff @(posedge clk_i) begin
    x_q <= wide_difference(products[XyMinus], products[OfX]);
    shared_q <= wide_difference(products[ST], products[XyMinus]);
    of_y_q <= products[OfY];
    of_z_q <= products[OfZ];

    unjoined_q[0] <= x_q;
    unjoined_q[1] <= wide_difference(shared_q, of_y_q);
    unjoined_q[2] <= wide_difference(shared_q, of_z_q);
  end

  part_history #(.Length(JoinAt)) u_parts (
      .clk_i,
      .part_i (mixed_i.part),
      .parts_o(parts)
  );

  for (genvar axis = 0; axis < 3; axis++) begin : gen_axis
    wide_t joined;

    g2_join #(.HasG2(HasG2)) u_join (
        .clk_i,
        .next_part_i(parts[JoinAt-1]),
        .product_i(unjoined_q[axis]),
        .joined_o(joined)
    );

    fp_reduce u_reduce (
        .clk_i,
        .value_i  (joined),
        .residue_o(sum_o[axis])
    );
  end
endmodule
