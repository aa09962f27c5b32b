// Turns the six folded products of the adder's first layer into the operands of its second.
// Latency: field_pkg::MixLatency + ShrinkLatency.
//
// Sums and multiples come before the shrinking, where their growth costs next to nothing. The
// largest is 3b xz, which is at most 12 * 2 * 21 * 2^126 and fits MixBits.
module ec_mix
  import curve_pkg::*;
  import field_pkg::*;
  import layer_pkg::*;
(
    input  logic    clk_i,
    input  folded_t direct_i [3],  // xx, yy and zz
    input  folded_t crossed_i[3],  // xx + xy + yy, then the same for y and z, and for z and x
    output mixed_t  mixed_o
);
  typedef logic signed [FoldBits-1:0] narrow_t;
  typedef logic signed [MixBits-1:0] wide_t;

  // In the order of mixed_t.
  struct packed {unshrunk_t xy, yz, xz_3b, xx_3, yy_plus, yy_minus;} unshrunk;

  for (genvar i = 0; i < Coefficients; i++) begin : gen_coefficient
    narrow_t xx, yy, zz, xy_q, yz_q, xz_q, xx_3_q, xy, yz, xx_3, late_yy;
    wide_t zz_3b, xz_3b, yy_plus_q, yy_minus_q;

    assign {xx, yy, zz} = {direct_i[0][i], direct_i[1][i], direct_i[2][i]};

    // crossed_i may have wrapped around. These differences fit, so they are exact.
    always_ff @(posedge clk_i) begin
      xy_q   <= crossed_i[0][i] - xx - yy;
      yz_q   <= crossed_i[1][i] - yy - zz;
      xz_q   <= crossed_i[2][i] - zz - xx;
      xx_3_q <= xx + (xx << 1);
    end

    weighted_sum #(.Width(MixBits), .Factors(ThreeB), .Latency(TimesLatency)) u_xz_3b (
        .clk_i,
        .terms_i('{wide_t'(xz_q)}),
        .sum_o  (xz_3b)
    );

    weighted_sum #(.Width(MixBits), .Factors(ThreeB), .Latency(TimesLatency)) u_zz_3b (
        .clk_i,
        .terms_i('{wide_t'(zz)}),
        .sum_o  (zz_3b)
    );

    delay #(
        .Width (4 * FoldBits),
        .Cycles(TimesLatency)
    ) u_wait (
        .clk_i,
        .data_i({xy_q, yz_q, xx_3_q, yy}),
        .data_o({xy, yz, xx_3, late_yy})
    );

    always_ff @(posedge clk_i) begin
      yy_plus_q  <= wide_t'(late_yy) + zz_3b;
      yy_minus_q <= wide_t'(late_yy) - zz_3b;
    end

    assign unshrunk.xy[i] = wide_t'(xy);
    assign unshrunk.yz[i] = wide_t'(yz);
    assign unshrunk.xz_3b[i] = xz_3b;
    assign unshrunk.xx_3[i] = wide_t'(xx_3);
    assign unshrunk.yy_plus[i] = yy_plus_q;
    assign unshrunk.yy_minus[i] = yy_minus_q;
  end

  for (genvar n = 0; n < $bits(mixed_t) / CoordBits; n++) begin : gen_operand
    poly_shrink u_shrink (
        .clk_i,
        .value_i (unshrunk[n*$bits(unshrunk_t)+:$bits(unshrunk_t)]),
        .shrunk_o(mixed_o[n*CoordBits+:CoordBits])
    );
  end
endmodule
