// The product of two signed numbers of 36 to 69 bits. Latency: mul_pkg::tiled_latency(Bits).
//
// Each of two rows of DSPs multiplies b_i by 26 bits of a_i. That covers 52 bits, with six DSPs at
// most. Wider factors take two rows of four, and three more DSPs for the top of a_i: 11 in all.
//
// The rows are summed inside the DSPs. Whenever a row has finished a digit, the row below is about
// to work on the weight just under it, and takes it in through a C port. Only the last sums of the
// two rows overlap, and meet in the one adder outside. For 69 bits, the DSPs have these weights:
//
//   cycle of the sum     3     4     5     6     7
//   top of a_i          52    69                95
//   high row            26    43    60    77
//   low row              0    17    34    51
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
  localparam int unsigned Tiles = row_tiles(Bits);
  localparam int unsigned Last = Tiles - 1;
  localparam int unsigned Latency = tiled_latency(Bits);
  localparam int unsigned TopLow = 2 * WideBits;
  localparam bit HasTop = Bits > TopLow;

  // How far a row's DSP lies above the next DSP of the row below.
  localparam int unsigned Step = WideBits - DigitBits;

  // The weight of the high row's last DSP, from which the adder works.
  localparam int unsigned UpperLow = WideBits + Last * DigitBits;
  typedef logic signed [2*Bits-UpperLow-1:0] upper_t;

  logic signed [26:0] a_high;
  sum_t low[Tiles], high[Tiles], into_low[Tiles], into_high[Tiles];
  logic signed [DigitBits+1:0] low_rest;  // a sum is below 2^(WideBits + DigitBits + 1)
  upper_t upper, overlap, upper_q;

  dsp_row #(
      .Bits(Bits),
      .Adds(HasTop)
  ) u_high (
      .clk_i,
      .a_i(a_high),
      .b_i,
      .addends_i(into_high),
      .sums_o(high)
  );

  dsp_row #(
      .Bits(Bits),
      .Adds(1)
  ) u_low (
      .clk_i,
      .a_i({1'b0, a_i[WideBits-1:0]}),
      .b_i,
      .addends_i(into_low),
      .sums_o(low)
  );

  assign into_low[0] = '0;
  assign low_rest = low[Last][WideBits+:$bits(low_rest)];

  for (genvar t = 0; t < Tiles; t++) begin : gen_final
    localparam int unsigned FinalBits = t == Last ? WideBits : DigitBits;

    if (t < Last) begin : gen_hand_down
      assign into_low[t+1] = sum_t'(high[t][DigitBits-1:0]) << Step;
    end

    delay #(
        .Width (FinalBits),
        .Cycles(Latency - cascade_latency(t + 1))
    ) u_align (
        .clk_i,
        .data_i(low[t][FinalBits-1:0]),
        .data_o(product_o[t*DigitBits+:FinalBits])
    );
  end

  if (HasTop) begin : gen_top
    // The top of a_i takes the narrow port, so b_i can be cut into wide pieces. A cascade shifts by
    // 17 bits, so only the first piece is that short.
    localparam int unsigned ThirdLow = DigitBits + WideBits;
    localparam int unsigned Below = TopLow + ThirdLow - UpperLow;  // the third DSP, in `upper`

    logic signed [17:0] a_top, late_a_top;
    logic signed [26:0] late_b_top;
    logic [Below-1:0] below_q;
    sum_t cascade, second_rest_q;
    // verilator lint_off UNUSEDSIGNAL
    sum_t first, third;  // first's high bits leave by the cascade, and third's are only its sign
    // verilator lint_on UNUSEDSIGNAL
    sum_t second;

    assign a_high = {1'b0, a_i[WideBits+:WideBits]};
    assign a_top  = 18'($signed(a_i[Bits-1:TopLow]));

    dsp_tile u_first (
        .clk_i,
        .a_i(27'(b_i[0+:DigitBits])),
        .b_i(a_top),
        .c_i('0),
        .cascade_i('0),
        .cascade_o(cascade),
        .p_o(first)
    );

    dsp_tile #(
        .InputRegs(2),
        .Chained  (1)
    ) u_second (
        .clk_i,
        .a_i(27'(b_i[DigitBits+:WideBits])),
        .b_i(a_top),
        .c_i('0),
        .cascade_i(cascade),
        .cascade_o(),
        .p_o(second)
    );

    assign into_high[0] = '0;
    assign into_high[1] = sum_t'(first[DigitBits-1:0]) << Step;
    assign into_high[2] = sum_t'(second[WideBits-1:0]) << Step;
    assign into_high[3] = second_rest_q << Below;

    // The third works last, like one more DSP of the high row, and takes in that row's sum.
    delay #(
        .Width ($bits({late_a_top, late_b_top})),
        .Cycles(Tiles - 1)
    ) u_wait (
        .clk_i,
        .data_i({a_top, 27'($signed(b_i[Bits-1:ThirdLow]))}),
        .data_o({late_a_top, late_b_top})
    );

    dsp_tile #(
        .InputRegs(2),
        .Adds     (1)
    ) u_third (
        .clk_i,
        .a_i(late_b_top),
        .b_i(late_a_top),
        .c_i(high[Last] >>> Below),
        .cascade_i('0),
        .cascade_o(),
        .p_o(third)
    );

    always_ff @(posedge clk_i) begin
      second_rest_q <= second >>> WideBits;
      below_q <= high[Last][Below-1:0];
      overlap <= upper_t'(low_rest);
    end
    assign upper = upper_t'({third, below_q});
  end else begin : gen_no_top
    assign a_high = 27'($signed(a_i[Bits-1:WideBits]));
    assign into_high = '{default: '0};
    assign upper = upper_t'(high[Last]);
    assign overlap = upper_t'(low_rest);
  end

  always_ff @(posedge clk_i) upper_q <= upper + overlap;
  assign product_o[2*Bits-1:UpperLow] = upper_q;

  if (Tiles < 3 || Tiles > 4) begin : gen_no_tiling
    $error("factors of %0d bits suit neither 6 DSPs nor 11", Bits);
  end
endmodule
