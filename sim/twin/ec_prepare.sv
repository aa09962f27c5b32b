// The fast twin of each form's ec_prepare: the same bits in the same cycle.
module ec_prepare
  import curve_pkg::*;
#(
    parameter bit HasG2 = 0
) (
    input  logic                               clk_i,
    input  logic                               g2_i,
    input  logic [protocol_pkg::EntryBits-1:0] point_i,
    input  logic                               endo_i,
    input  logic                               negate_i,
    output affine_t                            point_o,
    output logic                               parity_o
);
  typedef bit [$bits(affine_t)-1:0] bits_t;

  import "DPI-C" function void twin_prepare(
    input  bit                               g2,
    input  bit [protocol_pkg::EntryBits-1:0] point,
    input  bit                               endo, negate,
    output bits_t                            prepared
  );

  affine_t prepared_q;

  always_ff @(posedge clk_i) begin
    bits_t prepared;
    twin_prepare(HasG2 && g2_i, point_i, endo_i, negate_i, prepared);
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

  delay #(
      .Cycles(ec_pkg::PrepareLatency)
  ) u_parity (
      .clk_i,
      .data_i(^{HasG2 && g2_i, endo_i, negate_i}),
      .data_o(parity_o)
  );

  if (HasG2 && !field_pkg::KnowsG2) begin : gen_no_g2
    $error("this form of the field has no G2");
  end
endmodule
