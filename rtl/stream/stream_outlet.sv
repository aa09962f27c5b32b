// Brings words to a queue in the SLR of the HLS kernels, and offers them there as an AXI4-Stream.
// At most every other cycle has a word, since the queue takes that long to show its next head.
//
// If room_o is high in cycle t, every push up to cycle t + Lag fits.
(* keep_hierarchy = "yes" *)
module stream_outlet
  import card_pkg::*;
#(
    parameter int unsigned Lag = 0
) (
    input logic clk_i,
    input logic rst_i,  // in the queue's SLR

    output logic  room_o,
    input  logic  push_i,
    input  word_t word_i,

    output logic  tvalid_o,
    input  logic  tready_i,
    output word_t tdata_o
);
  logic room, arrived, filled, taken;
  word_t word;

  slr_crossing #(
      .Width(1 + $bits(word_t))
  ) u_forth (
      .clk_i,
      .data_i({push_i, word_i}),
      .data_o({arrived, word})
  );

  slr_crossing u_back (
      .clk_i,
      .data_i(room),
      .data_o(room_o)
  );

  fifo #(
      .T    (word_t),
      .Depth(StreamDepth),
      .Lag  (Lag + 2 * ec_pkg::CrossingLatency)
  ) u_queue (
      .clk_i,
      .rst_i,
      .room_o  (room),
      .push_i  (arrived),
      .data_i  (word),
      .filled_o(filled),
      .pop_i   (taken),
      .data_o  (tdata_o)
  );

  assign taken = tvalid_o && tready_i;

  always_ff @(posedge clk_i) tvalid_o <= filled && !taken && !rst_i;

`ifndef SYNTHESIS
  stream_rules u_rules (
      .clk_i,
      .rst_i,
      .tvalid_i(tvalid_o),
      .tready_i,
      .tdata_i (tdata_o)
  );
`endif
endmodule
