// Turns the six products of the adder's first layer into the factors of its second.
// Latency from direct_i: field_pkg::MixLatency + ReduceLatency.
//
// The card's curve has alpha = 1, and beta = -4 in G1 and -2g in G2. The additions take in beta's
// sign, so a card without G2 needs only shifts.
//
// Sums and multiples come before the reductions. The largest is xz_beta in G2, which is worth
// sixteen products of two coordinates, and 16 * 21 * 2^126 fits WideBits.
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
  localparam int unsigned ReadyAt[Factors] = '{3, 3, 3, 4, HasG2 ? 4 : 2, 2};  // as in `unreduced`

  // A number in a name is the cycle in which the value is there, counted from direct_i.
  part_e parts[1+Latency+1];
  wide_t xx, yy, zz;
  wide_t xx_1_q, yy_1_q, xx_zz_1_q, yy_zz_1_q;
  wide_t xx_2_q, yy_2_q, xy_yy_2_q, yz_2_q, less_xz_2_q, less_zz_beta_2;
  wide_t xx_3_q, plus_3_q, minus_3_q, s_3_q, t_4_q, xz_beta;
  wide_t [Factors-1:0] unreduced;
  coord_t [Factors-1:0] reduced;

  part_history #(.Length($size(parts))) u_parts (
      .clk_i,
      .part_i (next_part_i),
      .parts_o(parts)
  );

  assign {xx, yy, zz} = {direct_i[0], direct_i[1], direct_i[2]};

  always_ff @(posedge clk_i) begin
    {xx_1_q, yy_1_q} <= {xx, yy};
    xx_zz_1_q <= wide_sum(xx, zz);
    yy_zz_1_q <= wide_sum(yy, zz);

    {xx_2_q, yy_2_q} <= {xx_1_q, yy_1_q};
    xy_yy_2_q <= wide_difference(crossed_i[0], xx_1_q);
    yz_2_q <= wide_difference(crossed_i[1], yy_zz_1_q);
    less_xz_2_q <= wide_difference(xx_zz_1_q, crossed_i[2]);

    xx_3_q <= xx_2_q;
    plus_3_q <= wide_difference(yy_2_q, less_zz_beta_2);
    minus_3_q <= wide_sum(yy_2_q, less_zz_beta_2);
    s_3_q <= wide_difference(xy_yy_2_q, less_zz_beta_2);

    t_4_q <= wide_sum(minus_3_q, xx_3_q);
  end

  if (HasG2) begin : gen_g2
    wide_t half_zz, half_xz;

    times_constant #(.G1Factor(2)) u_zz_beta (
        .clk_i,
        .next_part_i(parts[0]),
        .value_i(zz),
        .product_o(half_zz)
    );

    times_constant #(.G1Factor(2)) u_xz_beta (
        .clk_i,
        .next_part_i(parts[2]),
        .value_i(less_xz_2_q),
        .product_o(half_xz)
    );

    assign less_zz_beta_2 = wide_shifted(half_zz, 1);
    assign xz_beta = wide_shifted(half_xz, 1);
  end else begin : gen_g1
    wide_t zz_1_q, zz_2_q;

    always_ff @(posedge clk_i) {zz_2_q, zz_1_q} <= {zz_1_q, zz};
    assign less_zz_beta_2 = wide_shifted(zz_2_q, 2);
    assign xz_beta = wide_shifted(less_xz_2_q, 2);
  end

  // In the order of mixed_t.
  assign unreduced = {plus_3_q, minus_3_q, s_3_q, t_4_q, xz_beta, yz_2_q};

  // A factor is reduced as soon as it is there, and waits afterwards, at half the width.
  for (genvar n = 0; n < Factors; n++) begin : gen_factor
    coord_t early;

    fp_reduce u_reduce (
        .clk_i,
        .value_i  (unreduced[n]),
        .residue_o(early)
    );

    delay #(
        .Width (CoordBits),
        .Cycles(MixLatency - ReadyAt[Factors-1-n])
    ) u_wait (
        .clk_i,
        .data_i(early),
        .data_o(reduced[n])
    );
  end

  assign mixed_o = {parts[1+Latency], reduced};
endmodule
