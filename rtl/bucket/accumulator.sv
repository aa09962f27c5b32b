// Adds each value into its bucket, around an adder that is outside and never stalls.
//
// New values use one port of the store and returning sums the other. Either may find its bucket
// full and leave with a partner. A sum and its partner go straight back to the adder; a new value
// and its partner wait in the issue queue for a cycle that no sum needs.
//
// Without Merge the scheduler holds a value back while its bucket is in flight, as in the paper.
// A sum then always finds its bucket empty, and there is no queue.
//
// Part s of G2's bucket j lies in bucket 4j + s, and goes round on its own. Two rules keep the parts
// of a value together: the scheduler and the queue begin one only in a cycle of first parts, and
// the loop's length is a multiple of three.
//
// A value's bucket number keeps its parity wherever it goes, and the store checks that. A take brings
// no parity, so it is given the right one here.
(* keep_hierarchy = "yes" *)
module accumulator
  import bucket_pkg::*;
  import part_pkg::*;
#(
    parameter  int unsigned Width        = 16,
    parameter  int unsigned Buckets      = 16,
    parameter  int unsigned AdderLatency = 129,
    parameter  bit          Merge        = 1'b1,
    parameter  bit          HasG2        = 1'b0,
    parameter  int unsigned Stages       = bank_stages(Buckets, AdderLatency, HasG2),
    parameter  int unsigned FifoDepth    = 8,
    parameter  int unsigned QueueDepth   = 256,
    localparam int unsigned BucketBits   = $clog2(Buckets)
) (
    input logic clk_i,
    input logic rst_i,

    // The part that a_o and b_o carry in this cycle. The group changes only while busy_o is low.
    input part_e part_i,

    // From a fifo: a value comes a cycle after its pop. It must not run dry within a value.
    input  logic                  filled_i,
    output logic                  pop_o,
    input  logic [BucketBits-1:0] bucket_i,
    input  logic                  parity_i,  // of the bucket
    input  logic [     Width-1:0] value_i,

    output logic             add_o,
    output logic [Width-1:0] a_o,
    output logic [Width-1:0] b_o,
    input  logic [Width-1:0] sum_i,  // AdderLatency cycles later

    // Empties a bucket, and answers as bucket_store does. Only while busy_o is low.
    input  logic                  take_i,
    input  logic [BucketBits-1:0] take_bucket_i,
    output logic                  found_o,
    output logic [     Width-1:0] taken_o,

    // No bucket above this one is full. Like the buckets, it outlives a reset.
    output logic [BucketBits-1:0] top_o,
    input  logic                  emptied_i,

    output logic    issued_o,
    output logic    stalled_o,
    output logic    busy_o,
    output faults_t faults_o
);
  localparam int unsigned New = 0, Sum = 1;  // the store's ports
  localparam int unsigned StoreLatency = store_latency(Stages);
  localparam int unsigned Loop = loop_latency(Stages, AdderLatency);

  typedef logic [BucketBits-1:0] bucket_t;
  typedef logic [Width-1:0] value_t;
  typedef struct packed {
    logic    parity;
    bucket_t bucket;
    value_t  a;
    value_t  b;
  } addition_t;

  bucket_t issued_bucket, returning_bucket, returned_bucket;
  // verilator lint_off PROCASSINIT
  bucket_t top_q = '0;  // set when the FPGA is configured, and by no reset
  // verilator lint_on PROCASSINIT
  value_t issued_value;
  logic enable, returning, returned, has_values, has_additions, new_paired_q;
  logic odd_offset_q, issued_parity, returned_parity;

  logic [1:0] stored, paired, parities;
  // verilator lint_off UNUSEDSIGNAL
  logic [1:0] found;  // only one port takes
  // verilator lint_on UNUSEDSIGNAL
  bucket_t buckets[2];
  value_t values[2], partners[2];
  addition_t answers[2], addition;
  part_e scheduled_part_q;

  // The scheduler puts a part's offset into its bucket number, so the parity must take that in.
  always_ff @(posedge clk_i) begin
    scheduled_part_q <= later(part_i, 1 + IssueLatency + StoreLatency);
    odd_offset_q <= HasG2 && ^offset(scheduled_part_q);
  end

  collision_scheduler #(
      .Width     (1 + Width),
      .BucketBits(BucketBits),
      .Wait      (Merge ? 0 : Loop),
      .HasG2     (HasG2),
      .Depth     (FifoDepth)
  ) u_scheduler (
      .clk_i,
      .rst_i,
      .part_i          (scheduled_part_q),
      .filled_i,
      .pop_o,
      .bucket_i        (HasG2 && part_i != Whole ? bucket_i << $bits(offset_t) : bucket_i),
      .value_i         ({parity_i ^ odd_offset_q, value_i}),
      .enable_i        (enable),
      .claimed_i       (Merge && returning),
      .claimed_bucket_i(returning_bucket),
      .valid_o         (issued_o),
      .bucket_o        (issued_bucket),
      .value_o         ({issued_parity, issued_value}),
      .stalled_o
  );

  bucket_store #(
      .Width  (Width),
      .Buckets(Buckets),
      .Stages (Stages)
  ) u_store (
      .clk_i,
      .rst_i,
      .valid_i       ({returned, issued_o || take_i}),
      .take_i        ({1'b0, take_i}),
      .bucket_i      ('{take_i ? take_bucket_i : issued_bucket, returned_bucket}),
      .parity_i      ({returned_parity, take_i ? ^take_bucket_i : issued_parity}),
      .value_i       ('{issued_value, sum_i}),
      .stored_o      (stored),
      .paired_o      (paired),
      .found_o       (found),
      .bucket_o      (buckets),
      .parity_o      (parities),
      .value_o       (values),
      .taken_o       (partners),
      .bad_bucket_o  ({faults_o.bad_sum, faults_o.bad_point}),
      .bad_full_bit_o(faults_o.bad_full_bit)
  );

  for (genvar port = 0; port < 2; port++) begin : gen_answers
    assign answers[port] = {parities[port], buckets[port], values[port], partners[port]};
  end

  always_ff @(posedge clk_i) new_paired_q <= paired[New] && !rst_i;

  if (Merge) begin : gen_merging
    (* max_fanout = 256 *) logic merges_q;
    logic queued, dequeues;
    addition_t head;

    // What is popped now is added in the next cycle.
    assign dequeues = queued && !paired[Sum] && (!HasG2 || ends(part_i) || add_o);

    fifo #(
        .T    (addition_t),
        .Depth(QueueDepth),
        .Lag  (IssueLatency + StoreLatency + most_after_first(HasG2))
    ) u_queue (
        .clk_i,
        .rst_i,
        .room_o  (enable),
        .push_i  (new_paired_q),
        .data_i  (answers[New]),
        .filled_o(queued),
        .pop_i   (dequeues),
        .data_o  (head)
    );

    always_ff @(posedge clk_i) begin
      merges_q <= paired[Sum];
      add_o <= (paired[Sum] || dequeues) && !rst_i;
    end
    assign addition = merges_q ? answers[Sum] : head;
  end else begin : gen_waiting
    assign enable = 1'b1;
    assign add_o = new_paired_q;
    assign addition = answers[New];
  end

  assign a_o = addition.a;
  assign b_o = addition.b;

  // The scheduler hears of a sum ClaimLead cycles before it returns.
  valid_delay #(
      .Cycles(AdderLatency - ClaimLead)
  ) u_returning (
      .clk_i,
      .rst_i,
      .valid_i(add_o),
      .valid_o(returning)
  );

  valid_delay #(
      .Cycles(ClaimLead)
  ) u_returned (
      .clk_i,
      .rst_i,
      .valid_i(returning),
      .valid_o(returned)
  );

  delay #(
      .Width (BucketBits),
      .Cycles(AdderLatency - ClaimLead)
  ) u_returning_bucket (
      .clk_i,
      .data_i(addition.bucket),
      .data_o(returning_bucket)
  );

  delay #(
      .Width (BucketBits),
      .Cycles(ClaimLead)
  ) u_returned_bucket (
      .clk_i,
      .data_i(returning_bucket),
      .data_o(returned_bucket)
  );

  delay #(
      .Cycles(AdderLatency)
  ) u_returned_parity (
      .clk_i,
      .data_i(addition.parity),
      .data_o(returned_parity)
  );

  value_count #(
      .Buckets(Buckets)
  ) u_count (
      .clk_i,
      .rst_i,
      .entered_i   (issued_o),
      .added_i     (add_o),
      .taken_i     (found_o && !paired[New]),
      .emptied_i,
      .unbalanced_o(faults_o.unbalanced)
  );

  // A new value is stored, or becomes an addition. That goes round until its sum is stored.
  // Without Merge only a fault pairs a sum. The two are dropped, so that the job ends and reports it.
  occupancy #(
      .Capacity(2 * FifoDepth * (1 + most_after_first(HasG2)) + IssueLatency + StoreLatency)
  ) u_values (
      .clk_i,
      .rst_i,
      .enter_i(pop_o),
      .leave_i(stored[New] || paired[New]),
      .any_o  (has_values),
      .room_o ()
  );

  occupancy #(
      .Capacity(Merge ? QueueDepth + Loop + 1 : Loop)
  ) u_additions (
      .clk_i,
      .rst_i,
      .enter_i(paired[New]),
      .leave_i(stored[Sum] || !Merge && paired[Sum]),
      .any_o  (has_additions),
      .room_o ()
  );

  always_ff @(posedge clk_i) begin
    if (emptied_i) top_q <= '0;
    else if (issued_o && issued_bucket > top_q) top_q <= issued_bucket;
  end

  assign found_o = found[New];
  assign taken_o = partners[New];
  assign top_o   = top_q;
  assign busy_o  = has_values || has_additions;

  if (HasG2 && Loop % protocol_pkg::G2Parts != 0) begin : gen_check
    $error("a loop of %0d cycles would part the values of G2", Loop);
  end

`ifndef SYNTHESIS
  always_ff @(posedge clk_i) begin
    if (!rst_i) begin
      waiting_never_merges : assert (Merge || !paired[Sum]);
      takes_only_when_idle : assert (!(take_i && busy_o));
    end
  end
`endif
endmodule
