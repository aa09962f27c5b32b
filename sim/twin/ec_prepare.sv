// The fast twin of either form's ec_prepare: the same bits in the same cycle.
module ec_prepare
  import curve_pkg::*;
(
    input  logic                               clk_i,
    input  logic [protocol_pkg::EntryBits-1:0] point_i,
    input  logic                               endo_i,
    input  logic                               negate_i,
    output affine_t                            point_o
);
  typedef bit [$bits(affine_t)-1:0] bits_t;

  import "DPI-C" function void twin_prepare(
    input  bit [protocol_pkg::EntryBits-1:0] point,
    input  bit                               endo, negate,
    output bits_t                            prepared
  );

  affine_t prepared_q;

  always_ff @(posedge clk_i) begin
    bits_t prepared;
    twin_prepare(point_i, endo_i, negate_i, prepared);
    prepared_q <= prepared;
  end

  delay #(
      .Width ($bits(affine_t)),
      .Cycles(ec_pkg::PrepareLatency - 1)
  ) u_wait (
      .clk_i,
      .data_i(prepared_q),
      .data_o(point_o)
  );
endmodule
