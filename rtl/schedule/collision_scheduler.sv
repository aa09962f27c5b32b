// Holds values in parallel FIFOs and issues one a cycle, from a FIFO whose head does not collide.
//
// A head collides if its bucket is claimed for the cycle in which it would be issued, or was issued
// in the Wait cycles before. The paper's card sets Wait to the length of the adder's loop. The
// merging card sets it to 0, and claims only the bucket of each sum that returns.
//
// A value stays in one slot of a RAM. The choice looks only at one flag for each FIFO, which is
// worked out from the slots' bucket numbers in the two cycles before, and the value moves after it.
//
// A value of G2 has one slot too. It is taken in, and chosen, only in a cycle of first parts, and
// its other parts follow unasked. They go to the two buckets after that of the first.
module collision_scheduler
  import bucket_pkg::*;
  import part_pkg::*;
#(
    parameter int unsigned Width      = 16,
    parameter int unsigned BucketBits = 16,
    parameter int unsigned Wait       = 0,
    parameter bit          HasG2      = 1'b0,
    parameter int unsigned Fifos      = 2,   // 1 or 2
    parameter int unsigned Depth      = 8    // a power of two
) (
    input logic clk_i,
    input logic rst_i,

    input part_e part_i,  // of a pop in this cycle, and of an issue IssueLatency cycles later

    // From a fifo: a value comes a cycle after its pop. It must not run dry within a value.
    input  logic                  filled_i,
    output logic                  pop_o,
    input  logic [BucketBits-1:0] bucket_i,
    input  logic [     Width-1:0] value_i,

    input logic                  enable_i,          // IssueLatency cycles ahead of valid_o
    input logic                  claimed_i,         // ClaimLead cycles ahead of valid_o
    input logic [BucketBits-1:0] claimed_bucket_i,

    // An issued value cannot be refused.
    output logic                  valid_o,
    output logic [BucketBits-1:0] bucket_o,
    output logic [     Width-1:0] value_o,

    output logic stalled_o  // in place of valid_o: there was a head, and nothing was chosen
);
  localparam int unsigned Slots = Fifos * Depth;
  localparam int unsigned PartBits = HasG2 ? $bits(offset_t) : 0;

  typedef logic [$clog2(Depth)-1:0] index_t;
  typedef logic [$clog2(Slots)-1:0] slot_t;

  (* ram_style = "distributed" *) logic [Width-1:0] values[Slots << PartBits];
  logic [BucketBits-1:0] buckets_q[Slots];
  (* max_fanout = 256 *) logic arrives_q;
  (* max_fanout = 256 *) slot_t arriving_slot_q, leaving_slot_q;
  (* max_fanout = 256 *) offset_t offset_q;  // of the part that arrives, and of the one that leaves

  index_t write_q[Fifos], read_q[Fifos];
  logic [Fifos-1:0] has_room, has_head_q, free_head_q;
  logic [Slots-1:0] waits;
  logic chooses, source, source_q, target, accept, issue, accepted_q, leaves_q, stalled_q, enters;
  slot_t entering_slot;

  // Issuing keeps to one FIFO until it collides, and new values follow it there: the other one is
  // then either full and ready to take over, or blocked.
  function automatic logic prefer(logic wanted, logic [Fifos-1:0] able);
    return Fifos > 1 && (wanted ? able[Fifos-1] : !able[0]);
  endfunction

  function automatic logic [$bits(slot_t)+PartBits-1:0] place(slot_t slot);
    return $bits(place)'({slot, offset_q} >> $bits(offset_t) - PartBits);
  endfunction

  assign chooses = !HasG2 || begins(part_i);
  assign source = prefer(source_q, free_head_q);
  assign target = prefer(source_q, has_room);
  assign issue = chooses && enable_i && free_head_q != '0;
  assign accept = chooses && filled_i && has_room != '0;
  assign pop_o = chooses ? accept : arrives_q;

  always_ff @(posedge clk_i) begin
    {accepted_q, arrives_q} <= {accept, pop_o};
    offset_q <= HasG2 ? offset(part_i) : '0;
    if (accepted_q) buckets_q[arriving_slot_q] <= bucket_i;
    if (issue) source_q <= source;

    if (chooses) begin
      arriving_slot_q <= slot_t'({target, write_q[target]});
      leaving_slot_q <= slot_t'({source, read_q[source]});
      leaves_q <= issue;
      stalled_q <= !issue && has_head_q != '0;
    end

    {valid_o, stalled_o} <= {leaves_q, stalled_q};
    bucket_o <= buckets_q[leaving_slot_q] | BucketBits'(offset_q);
    if (rst_i) {accepted_q, arrives_q, source_q, leaves_q, valid_o} <= '0;
  end

  always_ff @(posedge clk_i) begin
    if (arrives_q) values[place(arriving_slot_q)] <= value_i;
    value_o <= values[place(leaving_slot_q)];
  end

  for (genvar i = 0; i < Fifos; i++) begin : gen_fifos
    logic push, pop;
    logic [Depth-1:0] used_q;  // as many low bits as the FIFO has values
    logic [Depth-1:0] queued_q, stays, present_q, free_q;
    logic [Depth-1:0] present_behind, free_behind;  // of each slot's successor

    assign push = accept && target == 1'(i);
    assign pop = issue && source == 1'(i);
    assign has_room[i] = !used_q[Depth-1];
    assign present_behind = {present_q[0], present_q[Depth-1:1]};
    assign free_behind = {free_q[0], free_q[Depth-1:1]};

    for (genvar index = 0; index < Depth; index++) begin : gen_slots
      localparam slot_t Slot = slot_t'(i * Depth + index);

      assign stays[index] = queued_q[index] && !(pop && read_q[i] == index);

      always_ff @(posedge clk_i) begin
        queued_q[index] <= !rst_i && (stays[index] || enters && entering_slot == Slot);
        free_q[index] <= stays[index] && !waits[Slot]
            && !(claimed_i && claimed_bucket_i == buckets_q[Slot]);
      end
    end

    always_ff @(posedge clk_i) begin
      if (push != pop) used_q <= push ? {used_q[Depth-2:0], 1'b1} : used_q >> 1;
      if (push) write_q[i] <= write_q[i] + 1'b1;
      if (pop) read_q[i] <= read_q[i] + 1'b1;
      present_q <= stays;
      has_head_q[i] <= pop ? present_behind[read_q[i]] : present_q[read_q[i]];
      free_head_q[i] <= pop ? free_behind[read_q[i]] : free_q[read_q[i]];
      if (rst_i) {used_q, write_q[i], read_q[i], free_head_q[i]} <= '0;
    end
  end

  if (Wait == 0) begin : gen_merging
    assign {enters, entering_slot} = {accepted_q, arriving_slot_q};
    assign waits = '0;
  end else begin : gen_waiting
    delay #(
        .Width (1 + $bits(slot_t)),
        .Cycles(TicketLatency)
    ) u_entering (
        .clk_i,
        .data_i({accepted_q, arriving_slot_q}),
        .data_o({enters, entering_slot})
    );

    bucket_tickets #(
        .BucketBits(BucketBits),
        .Slots     (Slots),
        .Wait      (Wait)
    ) u_tickets (
        .clk_i,
        .rst_i,
        .arrives_i        (accepted_q),
        .arriving_slot_i  (arriving_slot_q),
        .arriving_bucket_i(bucket_i),
        .buckets_i        (buckets_q),
        .counted_i        (enters),
        .counted_slot_i   (entering_slot),
        .leaves_i         (leaves_q),
        .leaving_slot_i   (leaving_slot_q),
        .issued_i         (valid_o),
        .issued_bucket_i  (bucket_o),
        .waits_o          (waits)
    );
  end

  if (HasG2 && Wait != 0) begin : gen_check
    $error("only a scheduler that merges takes G2");
  end
endmodule
