// The product of two signed numbers of 28 to 69 bits. Latency: mul_pkg::tiled_latency(Bits).
//
// Each of two rows of DSPs multiplies b_i by 26 bits of a_i. That covers 52 bits, with six DSPs at
// most. Wider factors take two rows of four, and three more DSPs for the top of a_i: 11 in all.
module tiled_mul
  import mul_pkg::*;
#(
    parameter int unsigned Bits = 52
) (
    input  logic                     clk_i,
    input  logic signed [  Bits-1:0] a_i,
    input  logic signed [  Bits-1:0] b_i,
    output logic signed [2*Bits-1:0] product_o
);
  localparam int unsigned TopLow = 2 * WideBits;
  localparam bit HasTop = Bits > TopLow;
  localparam int unsigned RowsBits = Bits + (HasTop ? TopLow : Bits);
  typedef logic signed [RowsBits-WideBits-1:0] upper_t;

  logic signed [26:0] a_high;
  // verilator lint_off UNUSEDSIGNAL
  logic signed [Bits+26:0] low, high;  // a row's product may not need all its bits
  // verilator lint_on UNUSEDSIGNAL
  logic signed [RowsBits-1:0] rows_q;

  dsp_row #(.Bits(Bits)) u_low (
      .clk_i,
      .a_i({1'b0, a_i[WideBits-1:0]}),
      .b_i,
      .product_o(low)
  );

  dsp_row #(.Bits(Bits)) u_high (
      .clk_i,
      .a_i(a_high),
      .b_i,
      .product_o(high)
  );

  always_ff @(posedge clk_i) begin
    rows_q <= {upper_t'(high) + upper_t'(low >>> WideBits), low[WideBits-1:0]};
  end

  if (HasTop) begin : gen_top
    typedef logic signed [2*Bits-TopLow-1:0] top_t;

    logic signed [Bits-TopLow-1:0] a_top;
    logic signed [Bits-1:0] b;
    // verilator lint_off UNUSEDSIGNAL
    logic signed [Bits+17:0] top;  // a_top does not fill the 18 bits
    // verilator lint_on UNUSEDSIGNAL

    assign a_high = {1'b0, a_i[WideBits+:WideBits]};

    delay #(
        .Width ($bits({a_top, b})),
        .Cycles(tiled_latency(Bits) - 1 - edge_latency())
    ) u_wait (
        .clk_i,
        .data_i({a_i[Bits-1:TopLow], b_i}),
        .data_o({a_top, b})
    );

    dsp_edge #(.Bits(Bits)) u_top (
        .clk_i,
        .a_i(18'(a_top)),
        .b_i(b),
        .product_o(top)
    );

    always_ff @(posedge clk_i) begin
      product_o <= {top_t'(top) + top_t'(rows_q >>> TopLow), rows_q[TopLow-1:0]};
    end
  end else begin : gen_no_top
    assign a_high = 27'($signed(a_i[Bits-1:WideBits]));
    assign product_o = rows_q;
  end

  if (row_tiles(Bits) > 4) begin : gen_too_wide
    $error("%0d bits are too many for 11 DSPs", Bits);
  end
endmodule
