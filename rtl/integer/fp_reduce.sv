// value_i mod p, by tables and without a DSP. Latency: field_pkg::ReduceLatency.
//
// The low bits, which are worth less than p, stay. Each group of RomBits above them is replaced by
// its residue, and all is summed. The same again, with one table, leaves less than 2p.
module fp_reduce
  import curve_pkg::*;
  import field_pkg::*;
(
    input  logic   clk_i,
    input  dot_t   value_i,
    output coord_t residue_o
);
  localparam int unsigned KeptBits = CoordBits - 1;
  typedef logic [RomSumBits-1:0] sum_t;

  logic [Roms-1:0][RomBits-1:0] groups;
  logic [KeptBits-1:0] kept_q, sum_kept_q;
  sum_t rows[Roms+1], sum;
  coord_t top_residue;
  factor_t less_p;
  coord_t same;

  assign groups = $bits(groups)'(value_i[$bits(dot_t)-1:KeptBits]);

  for (genvar k = 0; k < Roms; k++) begin : gen_group
    coord_t residue;

    residue_rom #(.Weight(RomWeights[k])) u_rom (
        .clk_i,
        .address_i(groups[k]),
        .residue_o(residue)
    );
    assign rows[k] = sum_t'(residue);
  end
  assign rows[Roms] = sum_t'(kept_q);

  wide_sum #(
      .Width(RomSumBits),
      .Terms(Roms + 1)
  ) u_sum (
      .clk_i,
      .terms_i(rows),
      .sum_o  (sum)
  );

  residue_rom #(
      .AddressBits(RomSumBits - KeptBits),
      .Weight(RomWeights[0])
  ) u_top_rom (
      .clk_i,
      .address_i(sum[RomSumBits-1:KeptBits]),
      .residue_o(top_residue)
  );

  // `same` wraps around only when it is not below p, and then `less_p` is chosen.
  wide_sum #(.Width(CoordBits)) u_same (
      .clk_i,
      .terms_i('{top_residue, coord_t'(sum_kept_q)}),
      .sum_o  (same)
  );

  wide_sum #(
      .Width($bits(factor_t)),
      .Terms(3)
  ) u_less_p (
      .clk_i,
      .terms_i('{factor_t'(top_residue), factor_t'(sum_kept_q), -factor_t'(Modulus)}),
      .sum_o  (less_p)
  );

  always_ff @(posedge clk_i) begin
    kept_q <= value_i[KeptBits-1:0];
    sum_kept_q <= sum[KeptBits-1:0];
    residue_o <= less_p[CoordBits] ? same : coord_t'(less_p);
  end
endmodule
