// Counts the things that are in some place. Both outputs come straight from registers.
//
// If room_o is high in cycle t, then whatever enters up to cycle t + Lag fits within Capacity.
module occupancy #(
    parameter int unsigned Capacity = 3,
    parameter int unsigned Lag      = 0
) (
    input logic clk_i,
    input logic rst_i,

    input logic enter_i,
    input logic leave_i,

    output logic any_o,
    output logic room_o
);
  localparam int unsigned Bits = $clog2(Capacity + 1);
  typedef logic [Bits-1:0] count_t;

  count_t count_q;
  (* keep = "true" *) logic stays;  // apart, so that a late leave_i has only one LUT to pass

  assign stays = enter_i || count_q[Bits-1:1] != '0;

  always_ff @(posedge clk_i) begin
    if (enter_i != leave_i) count_q <= count_q + (enter_i ? count_t'(1) : '1);
    any_o  <= stays || (any_o && !leave_i);
    room_o <= count_q <= count_t'(Capacity - Lag - 2);  // the count is two cycles old by then
    if (rst_i) {count_q, any_o, room_o} <= '0;
  end

  if (Capacity < Lag + 2) begin : gen_too_small
    $error("a capacity of %0d never has room with a lag of %0d", Capacity, Lag);
  end

`ifndef SYNTHESIS
  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      never_overflows : assert (!enter_i || leave_i || count_q != count_t'(Capacity));
      never_underflows : assert (!leave_i || any_o);
      any_follows_the_count : assert (any_o == (count_q != '0));
    end
  end
`endif
endmodule
