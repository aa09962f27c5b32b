// The signed product of 27 bits and Bits bits, by one cascade of DSPs.
// Latency: mul_pkg::cascade_latency(row_tiles(Bits)).
//
// b_i is cut into digits of 17 bits, of which only the last has a sign. Each DSP works a cycle
// after the one before it, and adds that one's result without the 17 bits that are final.
module dsp_row
  import mul_pkg::*;
#(
    parameter int unsigned Bits = 18
) (
    input  logic                    clk_i,
    input  logic signed [     26:0] a_i,
    input  logic signed [ Bits-1:0] b_i,
    output logic signed [Bits+26:0] product_o
);
  localparam int unsigned Tiles = row_tiles(Bits);

  // verilator lint_off UNUSEDSIGNAL
  logic [47:0] cascade[Tiles+1];  // nothing follows the last DSP
  // verilator lint_on UNUSEDSIGNAL

  assign cascade[0] = '0;

  for (genvar t = 0; t < Tiles; t++) begin : gen_tile
    localparam int unsigned Low = t * DigitBits;
    localparam int unsigned InputRegs = t == 0 ? 1 : 2;
    localparam int unsigned FinalBits = t == Tiles - 1 ? $bits(product_o) - Low : DigitBits;

    logic signed [26:0] a;
    logic signed [17:0] digit, b;
    // verilator lint_off UNUSEDSIGNAL
    logic signed [47:0] p;  // the bits that are not final leave by the cascade
    // verilator lint_on UNUSEDSIGNAL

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
        .Chained  (t > 0)
    ) u_tile (
        .clk_i,
        .a_i(a),
        .b_i(b),
        .cascade_i(cascade[t]),
        .cascade_o(cascade[t+1]),
        .p_o(p)
    );

    delay #(
        .Width (FinalBits),
        .Cycles(Tiles - 1 - t)
    ) u_align (
        .clk_i,
        .data_i(p[FinalBits-1:0]),
        .data_o(product_o[Low+:FinalBits])
    );
  end
endmodule
