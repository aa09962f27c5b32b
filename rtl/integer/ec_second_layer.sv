// ec_adder's second layer as the formulas have it: each coordinate is the sum of a pair of
// products, which fp_dot makes. Latency: layer_pkg::SecondLatency.
//
// The pairs share nothing, so each may lie in an SLR of its own.
module ec_second_layer
  import curve_pkg::*;
  import field_pkg::*;
  import layer_pkg::*;
#(
    // verilator lint_off UNUSEDPARAM
    parameter bit HasG2 = 0  // this form has no G2
    // verilator lint_on UNUSEDPARAM
) (
    input  logic         clk_i,
    input  mixed_t       mixed_i,
    output coord_t [2:0] sum_o
);
  typedef struct packed {operand_t a, b, c, d;} pair_t;

  pair_t pairs[3];

  assign pairs[0] = '{a: mixed_i.xy, b: mixed_i.yy_minus, c: mixed_i.yz, d: mixed_i.xz_3b};
  assign pairs[1] = '{a: mixed_i.yy_plus, b: mixed_i.yy_minus, c: mixed_i.xx_3, d: mixed_i.xz_3b};
  assign pairs[2] = '{a: mixed_i.yz, b: mixed_i.yy_plus, c: mixed_i.xx_3, d: mixed_i.xy};

  for (genvar axis = 0; axis < 3; axis++) begin : gen_pair
    pair_t  far_pair;
    coord_t far_sum;

    slr_crossing #(.Width($bits(pair_t))) u_there (
        .clk_i,
        .data_i(pairs[axis]),
        .data_o(far_pair)
    );

    fp_dot #(.Subtract(axis == 0)) u_dot (
        .clk_i,
        .a_i  (far_pair.a),
        .b_i  (far_pair.b),
        .c_i  (far_pair.c),
        .d_i  (far_pair.d),
        .sum_o(far_sum)
    );

    slr_crossing #(.Width(CoordBits)) u_back (
        .clk_i,
        .data_i(far_sum),
        .data_o(sum_o[axis])
    );
  end
endmodule
