// Checks the parity of every digit of a row, also of those that an adder does not select: a flipped
// bit may be why it does not.
module digit_check
  import card_pkg::row_t;
  import protocol_pkg::Lanes;
(
    input logic clk_i,

    input  logic valid_i,
    input  row_t digits_i,
    output logic bad_o      // two cycles later
);
  logic [Lanes-1:0][1:0] odd_q;
  logic valid_q;

  always_ff @(posedge clk_i) begin
    for (int lane = 0; lane < Lanes; lane++) begin
      for (int half = 0; half < 2; half++) odd_q[lane][half] <= ^{digits_i[lane][half], 1'(half)};
    end
    valid_q <= valid_i;
    bad_o   <= valid_q && odd_q != '0;
  end
endmodule
