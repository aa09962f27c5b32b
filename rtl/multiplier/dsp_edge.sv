// The signed product of 18 bits and Bits bits, from 44 to 70, in three DSPs.
// Latency: mul_pkg::edge_latency().
//
// The short factor takes the narrow port, so b_i can be cut into wide pieces. A cascade shifts by
// 17 bits, so only the first piece is that short, and the third is added outside the DSPs.
module dsp_edge
  import mul_pkg::*;
#(
    parameter int unsigned Bits = 70
) (
    input  logic                    clk_i,
    input  logic signed [     17:0] a_i,
    input  logic signed [ Bits-1:0] b_i,
    output logic signed [Bits+17:0] product_o
);
  localparam int unsigned TopLow = DigitBits + WideBits;
  typedef logic signed [$bits(product_o)-TopLow-1:0] upper_t;

  logic [47:0] cascade;
  logic [DigitBits-1:0] low_q;
  // verilator lint_off UNUSEDSIGNAL
  logic signed [47:0] low, middle, top;  // the rest of `low` leaves by the cascade
  // verilator lint_on UNUSEDSIGNAL

  dsp_tile u_low (
      .clk_i,
      .a_i(27'(b_i[0+:DigitBits])),
      .b_i(a_i),
      .cascade_i('0),
      .cascade_o(cascade),
      .p_o(low)
  );

  dsp_tile #(
      .InputRegs(2),
      .Chained  (1)
  ) u_middle (
      .clk_i,
      .a_i(27'(b_i[DigitBits+:WideBits])),
      .b_i(a_i),
      .cascade_i(cascade),
      .cascade_o(),
      .p_o(middle)
  );

  dsp_tile #(.InputRegs(2)) u_top (
      .clk_i,
      .a_i(27'($signed(b_i[Bits-1:TopLow]))),
      .b_i(a_i),
      .cascade_i('0),
      .cascade_o(),
      .p_o(top)
  );

  always_ff @(posedge clk_i) begin
    low_q <= low[DigitBits-1:0];
    product_o <= {upper_t'(top) + upper_t'(middle >>> WideBits), middle[WideBits-1:0], low_q};
  end
endmodule
