// No value is lost, doubled or put in another bucket: whenever the accumulator is idle, each of its
// two buckets holds the sum of what was sent to it, less what was taken. Its own assertions hold as
// well: no queue or count overflows, and the store's ports never meet.
//
// Values are single bits that add modulo 2. Any of them may be the only 1, so none can go astray
// unseen. The other assertions here say where every value is, which makes that claim inductive.
//
// In G2 that holds of each part of a bucket, and parts_together shows that no addition mixes the
// parts of different values.
module accumulator_proof #(
    parameter bit Merge   = 1'b1,
    parameter bit HasG2   = 1'b0,
    parameter bit InG2    = 1'b0,
    parameter bit Alike   = 1'b0,  // the three parts of each value are equal
    parameter int Watched = '1     // a bit for each address whose sum is followed
) (
    input logic clk_i,
    input logic filled_i,
    input logic bucket_i,
    input logic value_i,
    input logic take_i
);
  import bucket_pkg::*;
  import part_pkg::*;

  localparam int unsigned Parts = InG2 ? 3 : 1, Buckets = InG2 ? 8 : 2;
  localparam int unsigned StoreLatency = store_latency(0), QueueDepth = 16;
  localparam int unsigned AdderLatency = ClaimLead + (HasG2 ? 3 : 1);
  localparam int unsigned Loop = loop_latency(0, AdderLatency);

  typedef logic [$clog2(Buckets)-1:0] bucket_t;
  typedef logic [Buckets-1:0] buckets_t;

  logic pop, busy, issued, adds, a, b, takes, found, taken, value;
  logic [AdderLatency-1:0] adder_q;
  part_e part_q, part, arriving_part;
  logic started_q, bucket_q, value_q, taking_q;

  // A value's parts keep to one bucket, when it arrives and when it is taken.
  function automatic bucket_t place(logic bucket, part_e which);
    return InG2 ? bucket_t'({bucket, offset(which)}) : bucket_t'(bucket);
  endfunction

  logic bucket, take_bucket, take_bucket_q;
  part_e take_part;

  assign part = InG2 ? part_q : Whole;
  assign arriving_part = later(part, IssueLatency + StoreLatency + 2);
  assign take_part = later(part, StoreLatency);
  assign bucket = begins(arriving_part) ? bucket_i : bucket_q;
  assign value = begins(arriving_part) || !Alike ? value_i : value_q;
  assign takes = begins(take_part) ? take_i && !busy : taking_q;
  assign take_bucket = begins(take_part) ? bucket_i : take_bucket_q;

  always_ff @(posedge clk_i) begin
    part_q <= following(part_q, 1'b1);
    {started_q, bucket_q, value_q} <= {1'b1, bucket, value};
    {taking_q, take_bucket_q} <= {takes, take_bucket};
  end

  accumulator #(
      .Width       (1),
      .Buckets     (Buckets),
      .AdderLatency(AdderLatency),
      .Stages      (0),
      .Merge       (Merge),
      .HasG2       (HasG2),
      .FifoDepth   (2),
      .QueueDepth  (QueueDepth)
  ) dut (
      .clk_i,
      .rst_i        (1'b0),
      .part_i       (part),
      .filled_i     (filled_i && started_q && !(InG2 && takes)),
      .pop_o        (pop),
      .bucket_i     (bucket_t'(bucket)),
      .parity_i     (bucket),
      .value_i      (value),
      .add_o        (adds),
      .a_o          (a),
      .b_o          (b),
      .sum_i        (adder_q[AdderLatency-1]),
      .take_i       (takes),
      .take_bucket_i(place(take_bucket, take_part)),
      .found_o      (found),
      .taken_o      (taken),
      .top_o        (),
      .emptied_i    (1'b0),
      .issued_o     (issued),
      .stalled_o    (),
      .busy_o       (busy),
      .faults_o     ()
  );

  // What entered the store or the adder in each of the last few cycles. Bit 0 is the latest.
  logic [StoreLatency-1:0] take_q;
  logic [Loop-1:0] new_q, new_value_q;
  logic [Loop-2:0] sum_q, sum_value_q;
  bucket_t [Loop-1:0] new_bucket_q;
  bucket_t [Loop-2:0] sum_bucket_q;
  logic popped_q, found_q;
  buckets_t owed_q, leaving;

  function automatic buckets_t credit(logic live, bucket_t to, logic amount);
    return buckets_t'(live && amount) << to;
  endfunction

  function automatic logic agree(buckets_t these, buckets_t those);
    return ((these ^ those) & buckets_t'(Watched)) == '0;
  endfunction

  assign leaving = credit(found_q && take_q[StoreLatency-1], dut.buckets[0], taken);

  always_ff @(posedge clk_i) begin
    adder_q <= AdderLatency'({adder_q, a ^ b});
    take_q <= StoreLatency'({take_q, takes});
    new_q <= Loop'({new_q, issued});
    new_bucket_q <= $bits(new_bucket_q)'({new_bucket_q, dut.issued_bucket});
    new_value_q <= Loop'({new_value_q, dut.issued_value});
    sum_q <= $bits(sum_q)'({sum_q, adds});
    sum_bucket_q <= $bits(sum_bucket_q)'({sum_bucket_q, dut.addition.bucket});
    sum_value_q <= $bits(sum_q)'({sum_value_q, a ^ b});
    {popped_q, found_q} <= {pop, found};
    owed_q <= owed_q ^ credit(popped_q, place(bucket, arriving_part), value) ^ leaving;
    // scheduler_proof shows this.
    for (int age = 0; age < Loop; age++) begin
      assume (Merge || !issued || !new_q[age] || new_bucket_q[age] != dut.issued_bucket);
    end
  end

  // In the scheduler's slots, of which one may be partly written and another partly read.
  logic [3:0] held;
  logic [3:0][Parts-1:0] present;
  buckets_t scheduled;

  scheduler_slots #(.Counts(!Merge)) u_slots (.clk_i, .held_o(held), .counted_o());

  always_comb begin
    scheduled = '0;
    for (int slot = 0; slot < 4; slot++) begin
      for (int i = 0; i < Parts; i++) begin
        present[slot][i] = held[slot] && !(i < `SCHEDULER.offset_q ?
            `SCHEDULER.leaves_q && `SCHEDULER.leaving_slot_q == slot :
            `SCHEDULER.arrives_q && `SCHEDULER.arriving_slot_q == slot);
        scheduled ^= credit(
            present[slot][i],
            `SCHEDULER.buckets_q[slot] | bucket_t'(i),
            `SCHEDULER.values[(HasG2 ? 4 : 1)*slot+i][0]
        );
      end
    end
  end

  // In the buckets. A full bit has flipped one cycle before the bank is read or written.
  buckets_t full, stored;

  for (genvar i = 0; i < Buckets; i++) begin : gen_buckets
    `define BIT(writer, reader) \
      dut.u_store.u_full.gen_writers[writer].gen_readers[reader].u_bits.bits[i]
    `define BANK dut.u_store.gen_banks[0].u_bank
    `define ACCESSED(port) \
      (`BANK.gen_ports[port].enable_q && `BANK.gen_ports[port].bucket_q == bucket_t'(i))

    assign full[i] = `BIT(0, 0) ^ `BIT(1, 0) ^ `ACCESSED(0) ^ `ACCESSED(1);
    assign stored[i] = full[i] && `BANK.values[i];
    always_ff @(posedge clk_i) assert (`BIT(0, 0) == `BIT(0, 1) && `BIT(1, 0) == `BIT(1, 1));
  end

  for (genvar port = 0; port < 2; port++) begin : gen_flips
    `define WRITER dut.u_store.u_full.gen_writers[port]
    bucket_t flipped;

    assign flipped = dut.u_store.u_full.buckets_q[LookupLatency+1][port];
    always_ff @(posedge clk_i) begin
      if (`WRITER.flips_q[2]) assert (`WRITER.written_q != `WRITER.gen_readers[0].u_bits.bits[flipped]);
    end
  end

  // In the issue queue, or on the way into it.
  logic [4:0] additions_queued;
  buckets_t queued;

  if (Merge) begin : gen_queue
    `define QUEUE dut.gen_merging.u_queue
    `define ENTRIES `QUEUE.gen_luts.entries
    logic [3:0] count;

    assign count = `QUEUE.write_q - `QUEUE.read_q;
    assign additions_queued = 5'(count) + 5'(dut.new_paired_q);
    always_comb begin
      queued = credit(dut.new_paired_q, dut.buckets[0], dut.values[0] ^ dut.partners[0]);
      for (int at = 0; at < QueueDepth; at++) begin
        queued ^= credit(4'(at - `QUEUE.read_q) < count, `ENTRIES[at] >> 2, ^`ENTRIES[at][1:0]);
      end
    end
    always_ff @(posedge clk_i) assert (`QUEUE.u_occupancy.count_q == count);
  end else begin : gen_no_queue
    assign {additions_queued, queued} = '0;
  end

  // Everywhere else.
  buckets_t moving;
  logic [4:0] values, additions;

  always_comb begin
    moving = credit(issued, dut.issued_bucket, dut.issued_value) ^ leaving;
    moving ^= credit(adds, dut.addition.bucket, a ^ b);
    for (int i = 0; i < StoreLatency - 1; i++) begin
      moving ^= credit(new_q[i], new_bucket_q[i], new_value_q[i]);
    end
    for (int i = 0; i < Loop - 1; i++) moving ^= credit(sum_q[i], sum_bucket_q[i], sum_value_q[i]);
  end

  assign values = 5'($countones({present, popped_q, issued, new_q[StoreLatency-2:0]}));
  assign additions = additions_queued + 5'($countones({adds, sum_q}));

  always_ff @(posedge clk_i) begin
    assert (part_q != Whole);
    assert (5'(dut.u_values.count_q) == values && 5'(dut.u_additions.count_q) == additions);
    values_are_somewhere : assert (agree(owed_q, scheduled ^ queued ^ moving ^ stored));
    values_reach_their_buckets : assert (busy || take_q != '0 || agree(owed_q, stored));
  end

  if (InG2) begin : gen_parts
    parts_together #(
        .Alike(Alike)
    ) u_together (
        .clk_i,
        .part_i         (part),
        .bank_part_i    (later(part, StoreLatency - LookupLatency - 2)),
        .arriving_part_i(arriving_part),
        .held_i         (held),
        .full_i         (full),
        .stored_i       (stored)
    );
  end
endmodule
