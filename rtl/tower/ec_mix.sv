// Turns the six products of the adder's first layer into the factors of its second.
// Latency from direct_i: field_pkg::MixLatency + ReduceLatency.
//
// The card's curve has alpha = 1 and beta = -3 in G1, and alpha = 3 and beta = g in G2. Sums and
// multiples come before the reductions. The largest is t in G2, which sums twelve products of two
// coordinates, and 12 * 2^130 fits WideBits.
module ec_mix
  import curve_pkg::*;
  import field_pkg::*;
  import layer_pkg::*;
  import linear_pkg::*;
  import part_pkg::*;
#(
    parameter bit HasG2 = 1
) (
    input  logic   clk_i,
    input  part_e  next_part_i,   // of direct_i in the next cycle
    input  wide_t  direct_i [3],  // xx, yy and zz
    input  wide_t  crossed_i[3],  // a cycle later: xx + xy + yy, then the same for yz and xz
    output mixed_t mixed_o
);
  localparam int unsigned Latency = MixLatency + ReduceLatency;
  localparam int unsigned Factors = 6;

  // A number in a name is the cycle in which the value is there, counted from direct_i.
  part_e parts[1+Latency+1];
  (* max_fanout = 256 *) logic g2_1_q;
  wide_t xx, yy, zz;
  wide_t xx_1_q, yy_1_q, zz_1_q, xx_zz_1_q;
  wide_t yy_2_q, zz_2_q, xy_yy_2_q, yz_zz_2_q, xz_2_q, less_alpha_xx_2_q, zz_beta_2;
  wide_t plus_3_q, minus_3_q, s_3_q, yz_3_q, less_alpha_xx_3_q;
  wide_t plus_4_q, minus_4_q, s_4_q, t_4_q, yz_4_q, xz_beta_4;
  wide_t [Factors-1:0] unreduced;
  coord_t [Factors-1:0] reduced;

  part_history #(.Length($size(parts))) u_parts (
      .clk_i,
      .part_i (next_part_i),
      .parts_o(parts)
  );

  assign {xx, yy, zz} = {direct_i[0], direct_i[1], direct_i[2]};

  always_ff @(posedge clk_i) begin
    g2_1_q <= parts[1] != Whole;
    {xx_1_q, yy_1_q, zz_1_q} <= {xx, yy, zz};
    xx_zz_1_q <= wide_sum(xx, zz);

    {yy_2_q, zz_2_q} <= {yy_1_q, zz_1_q};
    xy_yy_2_q <= wide_difference(crossed_i[0], xx_1_q);
    yz_zz_2_q <= wide_difference(crossed_i[1], yy_1_q);
    xz_2_q <= wide_difference(crossed_i[2], xx_zz_1_q);
    less_alpha_xx_2_q <= wide_difference(
        xx_1_q, HasG2 && g2_1_q ? wide_shifted(xx_1_q, 2) : wide_shifted(xx_1_q, 1)
    );

    less_alpha_xx_3_q <= less_alpha_xx_2_q;
    plus_3_q <= wide_sum(yy_2_q, zz_beta_2);
    minus_3_q <= wide_difference(yy_2_q, zz_beta_2);
    s_3_q <= wide_sum(xy_yy_2_q, zz_beta_2);
    yz_3_q <= wide_difference(yz_zz_2_q, zz_2_q);

    {plus_4_q, minus_4_q, s_4_q, yz_4_q} <= {plus_3_q, minus_3_q, s_3_q, yz_3_q};
    t_4_q <= wide_difference(minus_3_q, less_alpha_xx_3_q);
  end

  times_constant #(.HasG2(HasG2), .G1Factor(-3)) u_zz_beta (
      .clk_i,
      .next_part_i(parts[0]),
      .value_i(zz),
      .product_o(zz_beta_2)
  );

  times_constant #(.HasG2(HasG2), .G1Factor(-3)) u_xz_beta (
      .clk_i,
      .next_part_i(parts[2]),
      .value_i(xz_2_q),
      .product_o(xz_beta_4)
  );

  // In the order of mixed_t.
  assign unreduced = {plus_4_q, minus_4_q, s_4_q, t_4_q, xz_beta_4, yz_4_q};

  for (genvar n = 0; n < Factors; n++) begin : gen_factor
    fp_reduce u_reduce (
        .clk_i,
        .value_i  (unreduced[n]),
        .residue_o(reduced[n])
    );
  end

  assign mixed_o = {parts[1+Latency], reduced};
endmodule
