// The product of two signed numbers of 28 to 52 bits, in two rows of DSPs, modulo 2^CoefficientBits.
// Latency: field_pkg::TiledLatency.
module tiled_mul
  import field_pkg::*;
#(
    parameter int unsigned Bits = 52
) (
    input  logic                   clk_i,
    input  logic signed [Bits-1:0] a_i,
    input  logic signed [Bits-1:0] b_i,
    output coefficient_t           product_o
);
  localparam int unsigned LowBits = 26;
  typedef logic signed [CoefficientBits-LowBits-1:0] upper_t;

  // verilator lint_off UNUSEDSIGNAL
  logic signed [Bits+26:0] low, high;  // the widest products wrap around
  // verilator lint_on UNUSEDSIGNAL

  dsp_row #(.Bits(Bits)) u_low (
      .clk_i,
      .a_i({1'b0, a_i[LowBits-1:0]}),
      .b_i,
      .product_o(low)
  );

  dsp_row #(.Bits(Bits)) u_high (
      .clk_i,
      .a_i(27'($signed(a_i[Bits-1:LowBits]))),
      .b_i,
      .product_o(high)
  );

  always_ff @(posedge clk_i) begin
    product_o <= {upper_t'(high) + upper_t'(low >>> LowBits), low[LowBits-1:0]};
  end
endmodule
