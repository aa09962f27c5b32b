// Adds two projective points, whichever they are, in exactly ec_pkg::AdderLatency cycles, and takes
// a new pair in every cycle. With HasG2, a pair may also be of G2: its three parts then come in
// three cycles in a row, and so do the sum's. The group may change from one pair to the next.
//
// These are the complete formulas of Renes, Costello and Batina for a = 0. With xx = X1 X2,
// xy = X1 Y2 + X2 Y1 and so on, on the curve 3 y^2 = alpha x^3 + beta:
//
//   X3 = xy (yy - beta zz) - yz (beta xz)
//   Y3 = (yy + beta zz) (yy - beta zz) + (alpha xx) (beta xz)
//   Z3 = yz (yy + beta zz) + (alpha xx) xy
//
// A curve y^2 = x^3 + b that the host leaves as it is has alpha = 3 and beta = 3b.
//
// The first layer makes the factors on the right, and the second multiplies them. The list of
// sources of the field's form chooses both. A layer may leave one constant factor on all its
// results. That scales the three coordinates of the sum alike, so it names the same point.
//
// Each layer may lie in the SLR of the ports, or in one next to it.
module ec_adder
  import curve_pkg::*;
  import ec_pkg::*;
  import layer_pkg::*;
  import part_pkg::*;
#(
    parameter bit HasG2 = 0
) (
    input  logic   clk_i,
    input  part_e  part_i,  // of a_i and b_i. Ignored without HasG2
    input  point_t a_i,
    input  point_t b_i,
    output point_t sum_o
);
  localparam int unsigned Busy =
      2 * CrossingLatency + field_pkg::FirstLatency + SecondLatency + 2 * join_latency(HasG2);

  struct packed {
    part_e  part;
    point_t a, b;
  } far;
  mixed_t far_mixed, mixed;
  point_t sum;

  slr_crossing #(.Width($bits(far))) u_to_first (
      .clk_i,
      .data_i({HasG2 ? part_i : Whole, a_i, b_i}),
      .data_o(far)
  );

  ec_first_layer #(.HasG2(HasG2)) u_first (
      .clk_i,
      .part_i(far.part),
      .a_i(far.a),
      .b_i(far.b),
      .mixed_o(far_mixed)
  );

  slr_crossing #(.Width($bits(mixed_t))) u_from_first (
      .clk_i,
      .data_i(far_mixed),
      .data_o(mixed)
  );

  ec_second_layer #(.HasG2(HasG2)) u_second (
      .clk_i,
      .mixed_i(mixed),
      .sum_o  (sum)
  );

  delay #(
      .Width ($bits(point_t)),
      .Cycles(AdderLatency - Busy)
  ) u_pad (
      .clk_i,
      .data_i(sum),
      .data_o(sum_o)
  );

  if (HasG2 && !field_pkg::KnowsG2) begin : gen_no_g2
    $error("this form of the field has no G2");
  end

  if (Busy > AdderLatency) begin : gen_too_slow
    $error("the arithmetic takes %0d cycles, more than AdderLatency", Busy);
  end
endmodule
