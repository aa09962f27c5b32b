// Makes the scheduler's values wait their turn for a bucket, as at a counter with tickets.
//
// A value that arrives counts the earlier ones of its bucket that are still in a slot or in flight.
// Each time that one of those lands, its count drops by one, and at zero it may go. No count
// depends on the scheduler's present choice, so all of this is pipelined. The oldest value waits
// only for one in flight and is at the head of its FIFO, so the scheduler cannot deadlock.
(* keep_hierarchy = "yes" *)
module bucket_tickets
  import bucket_pkg::*;
#(
    parameter  int unsigned BucketBits = 16,
    parameter  int unsigned Slots      = 16,
    parameter  int unsigned Wait       = 8,             // cycles between two issues of a bucket
    localparam int unsigned SlotBits   = $clog2(Slots)
) (
    input logic clk_i,
    input logic rst_i,

    input logic                  arrives_i,
    input logic [  SlotBits-1:0] arriving_slot_i,
    input logic [BucketBits-1:0] arriving_bucket_i,
    input logic [BucketBits-1:0] buckets_i        [Slots],  // from the cycle after an arrival

    // The same slot TicketLatency cycles later. Its waits_o holds from the cycle after that.
    input logic                counted_i,
    input logic [SlotBits-1:0] counted_slot_i,

    input logic                leaves_i,
    input logic [SlotBits-1:0] leaving_slot_i,

    // The same value a cycle later, as it is issued.
    input logic                  issued_i,
    input logic [BucketBits-1:0] issued_bucket_i,

    output logic [Slots-1:0] waits_o
);
  // A landing is announced early by the time that it takes to reach the scheduler's outputs.
  localparam int unsigned Flight = Wait - TicketLatency - ClaimLead;
  localparam int unsigned GroupSize = 24;  // ages that are looked through in one cycle
  localparam int unsigned Groups = (Flight + GroupSize - 1) / GroupSize;
  localparam int unsigned Ages = Flight + TicketLatency;

  typedef logic [$clog2(Slots+1)-1:0] ticket_t;
  typedef struct packed {
    logic valid;
    logic [BucketBits-1:0] bucket;
  } issue_t;

  issue_t [Ages-1:1] history_q;
  issue_t [Ages-1:0] issues;  // by age
  logic [Slots-1:0] held_q, same_slot_q;
  logic [Groups*GroupSize-1:0] same_age_q;
  logic [Groups-1:0] in_flight_q;
  ticket_t ticket;
  ticket_t [1:0] ahead, ahead_q;  // in the even slots and in the odd ones

  assign issues = {history_q, issued_i, issued_bucket_i};
  assign ticket = ahead_q[0] + ahead_q[1] + ticket_t'(in_flight_q != '0);

  always_comb begin
    ahead = '0;
    for (int slot = 0; slot < Slots; slot++) ahead[slot%2] += ticket_t'(same_slot_q[slot]);
  end

  always_ff @(posedge clk_i) begin
    history_q <= issues[Ages-2:0];
    if (rst_i) for (int age = 1; age < Ages; age++) history_q[age].valid <= 1'b0;
    same_age_q <= '0;
    for (int age = 0; age < Flight; age++) begin
      same_age_q[age] <= issues[age] == {1'b1, arriving_bucket_i};
    end
    for (int i = 0; i < Groups; i++) in_flight_q[i] <= same_age_q[i*GroupSize+:GroupSize] != '0;
    ahead_q <= ahead;
  end

  for (genvar slot = 0; slot < Slots; slot++) begin : gen_slots
    ticket_t ticket_q;
    logic served_q;

    always_ff @(posedge clk_i) begin
      if (leaves_i && leaving_slot_i == slot) held_q[slot] <= 1'b0;
      if (arrives_i && arriving_slot_i == slot) held_q[slot] <= 1'b1;
      if (rst_i) held_q[slot] <= 1'b0;
      same_slot_q[slot] <= held_q[slot] && buckets_i[slot] == arriving_bucket_i;

      served_q <= issues[Ages-1] == {1'b1, buckets_i[slot]};
      if (counted_i && counted_slot_i == slot) ticket_q <= ticket;
      else if (served_q) ticket_q <= ticket_q - 1'b1;
    end

    assign waits_o[slot] = ticket_q != '0;
  end

  if (Wait <= TicketLatency + ClaimLead) begin : gen_check
    $error("a wait of %0d cycles is shorter than the scheduler's pipeline", Wait);
  end
endmodule
