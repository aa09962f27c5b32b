// One cascade of DSPs, which multiplies 27 bits by Bits bits and adds a value at each DSP.
//
// b_i is cut into digits of 17 bits, of which only the last has a sign. Each DSP works a cycle
// after the one before it, and adds that one's sum without the 17 bits that are final. So DSP t has
// the weight 2^(17 t), and gives sums_o[t] after mul_pkg::cascade_latency(t + 1) cycles. It takes
// addends_i[t] one cycle before that. Of each sum but the last, only the final bits count.
module dsp_row
  import mul_pkg::*;
#(
    parameter  int unsigned Bits  = 18,
    parameter  bit          Adds  = 0,   // the first DSP never does
    localparam int unsigned Tiles = row_tiles(Bits)
) (
    input  logic                   clk_i,
    input  logic signed [    26:0] a_i,
    input  logic signed [Bits-1:0] b_i,
    input  sum_t                   addends_i[Tiles],
    output sum_t                   sums_o   [Tiles]
);
  // verilator lint_off UNUSEDSIGNAL
  sum_t cascade[Tiles+1];  // nothing follows the last DSP
  // verilator lint_on UNUSEDSIGNAL

  assign cascade[0] = '0;

  for (genvar t = 0; t < Tiles; t++) begin : gen_tile
    localparam int unsigned Low = t * DigitBits;
    localparam int unsigned InputRegs = t == 0 ? 1 : 2;

    logic signed [26:0] a;
    logic signed [17:0] digit, b;

    if (t == Tiles - 1) begin : gen_signed
      assign digit = 18'($signed(b_i[Bits-1:Low]));
    end else begin : gen_unsigned
      assign digit = 18'(b_i[Low+:DigitBits]);
    end

    delay #(
        .Width ($bits({a, b})),
        .Cycles(t + 1 - InputRegs)
    ) u_skew (
        .clk_i,
        .data_i({a_i, digit}),
        .data_o({a, b})
    );

    dsp_tile #(
        .InputRegs(InputRegs),
        .Chained  (t > 0),
        .Adds     (Adds && t > 0)
    ) u_tile (
        .clk_i,
        .a_i(a),
        .b_i(b),
        .c_i(addends_i[t]),
        .cascade_i(cascade[t]),
        .cascade_o(cascade[t+1]),
        .p_o(sums_o[t])
    );
  end
endmodule
