// Queues a point's entries with its selected digits, and gives them out once for each digit.
// Two grants must have a cycle between them, so that the second one finds the head in place.
//
// It is a `fifo` but for one thing: a point of G2 with two digits is read twice over.
module lane_queue
  import card_pkg::*;
  import part_pkg::*;
#(
    parameter int unsigned Depth = 32  // entries, a power of two
) (
    input logic clk_i,
    input logic rst_i,

    // All but entry_i and pushed_part_i are the same for every part of a point.
    output logic          room_o,         // for the rows that are on their way too
    input  logic    [1:0] selected_i,
    input  digits_t       digits_i,
    input  entry_t        entry_i,
    input  part_e         pushed_part_i,

    output logic  filled_o,        // with a whole point
    input  logic  grant_i,         // filled_o was high in the cycle before it began
    input  part_e granted_part_i,
    output pair_t pair_o,          // a cycle after its grant
    output logic  bad_half_o       // a cycle after that: it was not the digit that was due
);
  typedef struct packed {
    logic [1:0] selected;
    logic [1:0] parity;
    logic [1:0] negate;
    bucket_t [1:0] bucket;
    entry_t entry;
  } item_t;
  typedef logic [$clog2(Depth)-1:0] place_t;

  (* ram_style = "distributed" *) logic [$bits(item_t)-1:0] items[Depth];
  (* max_fanout = 256 *) place_t write_q, read_q;
  item_t item, head_q;
  part_e part_q;
  logic [1:0] parity;
  logic push, pop, granted_q, plain_sent_q, endo, last;

  // A flip in endo_q gives the other digit's pair, with the right parity. Only its opposite shows it.
  (* keep = "true" *) logic plain_q, endo_q;

  // `iteration` and `nonzero` end here, so they leave the parity.
  for (genvar half = 0; half < 2; half++) begin : gen_halves
    assign parity[half] = ^{digits_i[half].parity, digits_i[half].iteration, digits_i[half].nonzero};
  end

  assign item = '{
          selected: selected_i,
          parity: parity,
          negate: {digits_i[1].negative, digits_i[0].negative},
          bucket: {digits_i[1].bucket, digits_i[0].bucket},
          entry: entry_i
      };
  assign endo = plain_sent_q || !head_q.selected[0];
  assign last = endo || !head_q.selected[1];
  assign push = selected_i != '0;
  assign pop = grant_i && last;
  assign pair_o = '{
          parity: head_q.parity[endo_q],
          part: part_q,
          bucket: head_q.bucket[endo_q],
          negate: head_q.negate[endo_q],
          endo: endo_q,
          entry: head_q.entry
      };

  always_ff @(posedge clk_i) head_q <= items[read_q];
  always_ff @(posedge clk_i) items[write_q] <= item;

  always_ff @(posedge clk_i) begin
    {granted_q, part_q, plain_q, endo_q} <= {grant_i, granted_part_i, !endo, endo};
    bad_half_o <= granted_q && (plain_q == endo_q || !head_q.selected[endo_q]);
    if (push) write_q <= write_q + 1'b1;
    if (grant_i) begin
      read_q <= read_q + (last || !ends(granted_part_i) ? 1 : -place_t'(offset(granted_part_i)));
      if (ends(granted_part_i)) plain_sent_q <= !last;
    end
    if (rst_i) {write_q, read_q, plain_sent_q} <= '0;
  end

  occupancy #(
      .Capacity(Depth - 1),
      .Lag     (1 + RowLatency)  // point_selection registers the room
  ) u_entries (
      .clk_i,
      .rst_i,
      .enter_i(push),
      .leave_i(pop),
      .any_o  (),
      .room_o
  );

  occupancy #(
      .Capacity(Depth - 1)
  ) u_points (
      .clk_i,
      .rst_i,
      .enter_i(push && ends(pushed_part_i)),
      .leave_i(pop && ends(granted_part_i)),
      .any_o  (filled_o),
      .room_o ()
  );
endmodule
