// Queues a point with its selected digits, and gives out one pair for each of them.
// Two grants must be at least two cycles apart, so that the second one finds the head in place.
module lane_queue
  import card_pkg::*;
#(
    parameter int unsigned Depth = 32
) (
    input logic clk_i,
    input logic rst_i,

    output logic               room_o,      // for the rows that are on their way too
    input  logic         [1:0] selected_i,  // stands for the digits' `iteration` and `nonzero`
    // verilator lint_off UNUSEDSIGNAL
    input  digits_t            digits_i,
    // verilator lint_on UNUSEDSIGNAL
    input  table_point_t       point_i,

    output logic  filled_o,
    input  logic  grant_i,   // filled_o was high in the cycle before
    output pair_t pair_o     // a cycle after its grant
);
  typedef struct packed {
    logic [1:0] selected;
    logic [1:0] negate;
    bucket_t [1:0] bucket;
    table_point_t point;
  } entry_t;

  entry_t entry, head;
  logic plain_sent_q, endo, endo_q, last;

  assign entry = '{
          selected: selected_i,
          negate: {digits_i[1].negative, digits_i[0].negative},
          bucket: {digits_i[1].bucket, digits_i[0].bucket},
          point: point_i
      };

  fifo #(
      .T    (entry_t),
      .Depth(Depth),
      .Lag  (1 + RowLatency)  // point_selection registers the room
  ) u_entries (
      .clk_i,
      .rst_i,
      .room_o,
      .push_i(selected_i != '0),
      .data_i(entry),
      .filled_o,
      .pop_i (grant_i && last),
      .data_o(head)
  );

  assign endo = plain_sent_q || !head.selected[0];
  assign last = endo || !head.selected[1];
  assign pair_o = '{
          bucket: head.bucket[endo_q],
          negate: head.negate[endo_q],
          endo: endo_q,
          point: head.point
      };

  always_ff @(posedge clk_i) begin
    endo_q <= endo;
    if (grant_i) plain_sent_q <= !last;
    if (rst_i) plain_sent_q <= 1'b0;
  end
endmodule
