// Whatever its inputs, the scheduler never issues a bucket that is still in flight or is claimed.
module scheduler_proof #(
    parameter int unsigned Wait = 8  // cycles that a bucket is away
) (
    input logic clk_i,
    input logic filled_i,
    input logic bucket_i,
    input logic enable_i,
    input logic claimed_i,
    input logic claimed_bucket_i
);
  import bucket_pkg::ClaimLead;

  logic issued, bucket;
  logic [1:0][Wait-1:0] away_q;  // by bucket and age
  logic [1:0][ClaimLead-1:0] claims_q;

  if (1) begin : dut
    collision_scheduler #(
        .Width     (1),
        .BucketBits(1),
        .Wait      (Wait),
        .Depth     (2)
    ) u_scheduler (
        .clk_i,
        .rst_i    (1'b0),
        .part_i   (part_pkg::Whole),
        .filled_i,
        .pop_o    (),
        .bucket_i,
        .value_i  (1'b0),
        .enable_i,
        .claimed_i,
        .claimed_bucket_i,
        .valid_o  (issued),
        .bucket_o (bucket),
        .value_o  (),
        .stalled_o()
    );
  end

  always_ff @(posedge clk_i) begin
    for (int i = 0; i < 2; i++) begin
      away_q[i]   <= Wait'({away_q[i], issued && bucket == 1'(i)});
      claims_q[i] <= ClaimLead'({claims_q[i], claimed_i && claimed_bucket_i == 1'(i)});
    end
    never_in_flight : assert (!issued || away_q[bucket] == '0);
    never_claimed : assert (!issued || !claims_q[bucket][ClaimLead-1]);
  end

  // Why: a slot's ticket is the number of earlier values of its bucket that have not yet landed.
  `define TICKETS `SCHEDULER.gen_waiting.u_tickets
  logic [3:0] held, counted;
  logic [3:0][3:0] earlier_q;  // [slot][one that arrived before it]

  scheduler_slots #(.Counts(1'b1)) u_slots (.clk_i, .held_o(held), .counted_o(counted));

  always_ff @(posedge clk_i) begin
    if (`SCHEDULER.arrives_q) begin
      for (int slot = 0; slot < 4; slot++) earlier_q[slot][`SCHEDULER.arriving_slot_q] <= 1'b0;
      earlier_q[`SCHEDULER.arriving_slot_q] <= held;
    end
    assert (`TICKETS.held_q == held);
  end

  for (genvar slot = 0; slot < 4; slot++) begin : gen_slots
    logic [2:0] ahead;

    always_comb begin
      ahead = 3'(`TICKETS.gen_slots[slot].served_q);
      for (int other = 0; other < 4; other++) begin
        ahead += 3'(held[other] && earlier_q[slot][other]
            && `SCHEDULER.buckets_q[other] == `SCHEDULER.buckets_q[slot]);
      end
      for (int age = 0; age < `TICKETS.Ages; age++) begin
        ahead += 3'(`TICKETS.issues[age] == {1'b1, `SCHEDULER.buckets_q[slot]});
      end
    end

    always_ff @(posedge clk_i) begin
      assert (!counted[slot] || `TICKETS.gen_slots[slot].ticket_q == ahead);
      assert (!earlier_q[slot][slot]);
      for (int other = 0; other < slot; other++) begin
        assert (!held[slot] || !held[other] || earlier_q[slot][other] != earlier_q[other][slot]);
      end
    end
  end
endmodule
