// Brings an AXI4-Stream from the SLR of the HLS kernels into a queue in the next one.
// tready_o is the queue's room, which has crossed the other way.
(* keep_hierarchy = "yes" *)
module stream_inlet
  import card_pkg::*;
#(
    parameter int unsigned Width = protocol_pkg::WordBits  // the low bits that are kept
) (
    input logic clk_i,
    input logic rst_i,  // in the queue's SLR

    input  logic  tvalid_i,
    output logic  tready_o,
    // verilator lint_off UNUSEDSIGNAL
    input  word_t tdata_i,   // only Width bits cross
    // verilator lint_on UNUSEDSIGNAL

    output logic             filled_o,
    input  logic             pop_i,
    output logic [Width-1:0] word_o     // a cycle after its pop
);
  logic room, arrived;
  logic [Width-1:0] word;

  slr_crossing #(
      .Width(1 + Width)
  ) u_forth (
      .clk_i,
      .data_i({tvalid_i && tready_o, tdata_i[Width-1:0]}),
      .data_o({arrived, word})
  );

  slr_crossing u_back (
      .clk_i,
      .data_i(room),
      .data_o(tready_o)
  );

  (* keep_hierarchy = "yes" *)
  fifo #(
      .T    (logic [Width-1:0]),
      .Depth(StreamDepth),
      .Lag  (2 * ec_pkg::CrossingLatency)
  ) u_queue (
      .clk_i,
      .rst_i,
      .room_o(room),
      .push_i(arrived),
      .data_i(word),
      .filled_o,
      .pop_i,
      .data_o(word_o)
  );

`ifndef SYNTHESIS
  stream_rules u_rules (
      .clk_i,
      .rst_i,
      .tvalid_i,
      .tready_i(tready_o),
      .tdata_i
  );
`endif
endmodule
