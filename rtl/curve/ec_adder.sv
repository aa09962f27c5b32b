// Adds two projective points, whichever they are, in exactly ec_pkg::AdderLatency cycles, and takes
// a new pair in every cycle.
//
// These are the complete formulas of Renes, Costello and Batina for a = 0. With xx = X1 X2,
// xy = X1 Y2 + X2 Y1 and so on:
//
//   X3 = xy (yy - 3b zz) - yz (3b xz)
//   Y3 = (yy + 3b zz) (yy - 3b zz) + (3 xx) (3b xz)
//   Z3 = yz (yy + 3b zz) + (3 xx) xy
//
// The curve's form of the field supplies the first layer, which makes the six factors on the right,
// and fp_dot, which sums a pair of products. Each leaves one constant factor on all its results.
// That scales the three coordinates of the sum alike, so it names the same point.
//
// The first layer and each pair may lie in the SLR of the ports, or in one next to it.
module ec_adder
  import curve_pkg::*;
  import field_pkg::*;
  import ec_pkg::*;
(
    input  logic   clk_i,
    input  point_t a_i,
    input  point_t b_i,
    output point_t sum_o
);
  localparam int unsigned RoundTrip = 2 * CrossingLatency;
  localparam int unsigned Busy = RoundTrip + FirstLatency + RoundTrip + DotLatency;

  typedef struct packed {operand_t a, b, c, d;} pair_t;

  point_t far_a, far_b;
  mixed_t far_mixed, mixed;
  pair_t pairs[3];

  slr_crossing #(.Width(2 * $bits(point_t))) u_to_first (
      .clk_i,
      .data_i({a_i, b_i}),
      .data_o({far_a, far_b})
  );

  ec_first_layer u_first (
      .clk_i,
      .a_i(far_a),
      .b_i(far_b),
      .mixed_o(far_mixed)
  );

  slr_crossing #(.Width($bits(mixed_t))) u_from_first (
      .clk_i,
      .data_i(far_mixed),
      .data_o(mixed)
  );

  assign pairs[0] = '{a: mixed.xy, b: mixed.yy_minus, c: mixed.yz, d: mixed.xz_3b};
  assign pairs[1] = '{a: mixed.yy_plus, b: mixed.yy_minus, c: mixed.xx_3, d: mixed.xz_3b};
  assign pairs[2] = '{a: mixed.yz, b: mixed.yy_plus, c: mixed.xx_3, d: mixed.xy};

  for (genvar axis = 0; axis < 3; axis++) begin : gen_pair
    pair_t far_pair;
    coord_t far_sum, sum;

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
        .data_o(sum)
    );

    delay #(
        .Width (CoordBits),
        .Cycles(AdderLatency - Busy)
    ) u_pad (
        .clk_i,
        .data_i(sum),
        .data_o(sum_o[axis*CoordBits+:CoordBits])
    );
  end

  if (Busy > AdderLatency) begin : gen_too_slow
    $error("the arithmetic takes %0d cycles, more than AdderLatency", Busy);
  end
endmodule
