// No value is lost, doubled or put in another bucket: whenever the accumulator is idle, each of its
// two buckets holds the sum of what was sent to it, less what was taken. Its own assertions hold as
// well: no queue or count overflows, and the store's ports never meet.
//
// Values are single bits that add modulo 2. Any of them may be the only 1, so none can go astray
// unseen. The other assertions here say where every value is, which makes that claim inductive.
module accumulator_proof #(
    parameter bit Merge = 1'b1
) (
    input logic clk_i,
    input logic filled_i,
    input logic bucket_i,
    input logic value_i,
    input logic take_i
);
  import bucket_pkg::*;

  localparam int unsigned AdderLatency = ClaimLead + 1, StoreLatency = store_latency(0);
  localparam int unsigned Loop = loop_latency(0, AdderLatency), QueueDepth = 16;

  logic pop, busy, issued, adds, a, b, takes, found, taken;
  logic [AdderLatency-1:0] adder_q;

  assign takes = take_i && !busy;

  accumulator #(
      .Width       (1),
      .BucketBits  (1),
      .AdderLatency(AdderLatency),
      .Stages      (0),
      .Merge       (Merge),
      .FifoDepth   (2),
      .QueueDepth  (QueueDepth)
  ) dut (
      .clk_i,
      .rst_i        (1'b0),
      .filled_i,
      .pop_o        (pop),
      .bucket_i,
      .value_i,
      .add_o        (adds),
      .a_o          (a),
      .b_o          (b),
      .sum_i        (adder_q[AdderLatency-1]),
      .take_i       (takes),
      .take_bucket_i(bucket_i),
      .found_o      (found),
      .taken_o      (taken),
      .top_o        (),
      .emptied_i    (1'b0),
      .issued_o     (issued),
      .stalled_o    (),
      .busy_o       (busy)
  );

  // What entered the store or the adder in each of the last few cycles. Bit 0 is the latest.
  logic [StoreLatency-1:0] take_q;
  logic [Loop-1:0] new_q, new_bucket_q, new_value_q;
  logic [Loop-2:0] sum_q, sum_bucket_q, sum_value_q;
  logic popped_q, found_q;
  logic [1:0] owed_q, leaving;  // of each bucket

  function automatic logic [1:0] credit(logic live, logic bucket, logic value);
    return 2'(live && value) << bucket;
  endfunction

  assign leaving = credit(found_q && take_q[StoreLatency-1], dut.buckets[0], taken);

  always_ff @(posedge clk_i) begin
    adder_q <= AdderLatency'({adder_q, a ^ b});
    take_q <= StoreLatency'({take_q, takes});
    new_q <= Loop'({new_q, issued});
    new_bucket_q <= Loop'({new_bucket_q, dut.issued_bucket});
    new_value_q <= Loop'({new_value_q, dut.issued_value});
    sum_q <= $bits(sum_q)'({sum_q, adds});
    sum_bucket_q <= $bits(sum_q)'({sum_bucket_q, dut.addition.bucket});
    sum_value_q <= $bits(sum_q)'({sum_value_q, a ^ b});
    {popped_q, found_q} <= {pop, found};
    owed_q <= owed_q ^ credit(popped_q, bucket_i, value_i) ^ leaving;
    // scheduler_proof shows this.
    assume (Merge || !issued || (new_q & ~(new_bucket_q ^ {Loop{dut.issued_bucket}})) == '0);
  end

  // In the scheduler's slots.
  logic [3:0] used, held;
  logic [1:0] scheduled;

  scheduler_slots #(.Counts(!Merge)) u_slots (.clk_i, .used_o(used), .held_o(held), .counted_o());

  always_comb begin
    scheduled = '0;
    for (int slot = 0; slot < 4; slot++) begin
      scheduled ^= credit(held[slot], `SCHEDULER.buckets_q[slot], `SCHEDULER.values[slot]);
    end
  end

  // In the buckets. A full bit has flipped one cycle before the bank is read or written.
  logic [1:0] stored;

  for (genvar bucket = 0; bucket < 2; bucket++) begin : gen_buckets
    `define BIT(writer, reader) \
      dut.u_store.u_full.gen_writers[writer].gen_readers[reader].bits[bucket]
    `define BANK dut.u_store.gen_banks[0].u_bank
    `define ACCESSED(port) \
      (`BANK.gen_ports[port].enable_q && `BANK.gen_ports[port].bucket_q == 1'(bucket))

    assign stored[bucket] = (`BIT(0, 0) ^ `BIT(1, 0) ^ `ACCESSED(0) ^ `ACCESSED(1))
        && `BANK.values[bucket];
    always_ff @(posedge clk_i) assert (`BIT(0, 0) == `BIT(0, 1) && `BIT(1, 0) == `BIT(1, 1));
  end

  for (genvar port = 0; port < 2; port++) begin : gen_flips
    `define WRITER dut.u_store.u_full.gen_writers[port]
    logic bucket;

    assign bucket = dut.u_store.u_full.buckets_q[LookupLatency+1][port];
    always_ff @(posedge clk_i) begin
      assert (!`WRITER.flips_q[2] || `WRITER.written_q != `WRITER.gen_readers[0].bits[bucket]);
    end
  end

  // In the issue queue, or on the way into it.
  logic [4:0] additions_queued;
  logic [1:0] queued;

  if (Merge) begin : gen_queue
    `define QUEUE dut.gen_merging.u_queue
    `define ENTRIES `QUEUE.gen_luts.entries
    logic [3:0] count;

    assign count = `QUEUE.write_q - `QUEUE.read_q;
    assign additions_queued = 5'(count) + 5'(dut.new_paired_q);
    always_comb begin
      queued = credit(dut.new_paired_q, dut.buckets[0], dut.values[0] ^ dut.partners[0]);
      for (int at = 0; at < QueueDepth; at++) begin
        queued ^= credit(4'(at - `QUEUE.read_q) < count, `ENTRIES[at][2], ^`ENTRIES[at][1:0]);
      end
    end
    always_ff @(posedge clk_i) assert (`QUEUE.u_occupancy.count_q == count);
  end else begin : gen_no_queue
    assign {additions_queued, queued} = '0;
  end

  // Everywhere else.
  logic [1:0] moving;
  logic [4:0] values, additions;

  always_comb begin
    moving = credit(issued, dut.issued_bucket, dut.issued_value) ^ leaving;
    moving ^= credit(adds, dut.addition.bucket, a ^ b);
    for (int i = 0; i < StoreLatency - 1; i++) begin
      moving ^= credit(new_q[i], new_bucket_q[i], new_value_q[i]);
    end
    for (int i = 0; i < Loop - 1; i++) moving ^= credit(sum_q[i], sum_bucket_q[i], sum_value_q[i]);
  end

  assign values = 5'($countones({used, `SCHEDULER.leaves_q, issued, new_q[StoreLatency-2:0]}));
  assign additions = additions_queued + 5'($countones({adds, sum_q}));

  always_ff @(posedge clk_i) begin
    assert (5'(dut.u_values.count_q) == values && 5'(dut.u_additions.count_q) == additions);
    values_are_somewhere : assert (owed_q == (scheduled ^ queued ^ moving ^ stored));
    values_reach_their_buckets : assert (busy || take_q != '0 || owed_q == stored);
  end
endmodule
