// One adder with its buckets, and the two blocks that take turns with it.
(* keep_hierarchy = "yes" *)
module bucket_engine
  import card_pkg::*;
  import curve_pkg::*;
  import part_pkg::*;
#(
    parameter int unsigned Profile = protocol_pkg::DefaultProfile
) (
    input logic clk_i,
    input logic rst_i,

    input progress_t progress_i,  // `aggregate` only while busy_o is low

    // The sender keeps count of the queue's ArrivalDepth - 1 places.
    input  logic      valid_i,
    input  prepared_t prepared_i,
    output logic      freed_o,

    output logic issued_o,
    output logic busy_o,

    input  word_index_t index_i,
    output word_t       word_o    // two cycles later
);
  localparam int unsigned Buckets = protocol_pkg::ProfileBuckets[Profile];
  localparam bit HasG2 = protocol_pkg::ProfileHasG2[Profile];
  localparam int unsigned Stages = bucket_pkg::bank_stages(Buckets, EngineLatency, HasG2);

  typedef logic [$clog2(Buckets)-1:0] own_bucket_t;

  logic filled, stalled, accumulator_busy, aggregating, aggregated;
  logic accumulates, aggregates, aggregator_drives, take, found;
  (* max_fanout = 256 *) logic aggregator_drives_q;  // it is replicated only within its own block
  point_t point, accumulator_a, accumulator_b, aggregator_a, aggregator_b, a_q, b_q, sum, taken;
  point_t plain, weighted;
  part_e part_q, adder_part_q;  // of the operands, before their registers and after them
  own_bucket_t top;
  bucket_pkg::faults_t faults;
  // verilator lint_off UNUSEDSIGNAL
  prepared_t head;  // this and the next have room for more buckets than some cards have
  bucket_t take_bucket;
  // verilator lint_on UNUSEDSIGNAL

  always_ff @(posedge clk_i) part_q <= following(part_q, HasG2 && progress_i.g2);

  fifo #(
      .T    (prepared_t),
      .Depth(ArrivalDepth)
  ) u_arrivals (
      .clk_i,
      .rst_i,
      .room_o  (),
      .push_i  (valid_i),
      .data_i  (prepared_i),
      .filled_o(filled),
      .pop_i   (freed_o),
      .data_o  (head)
  );

  // The parts of 1 are 1, 0 and 1.
  assign point  = '{x: head.point.x, y: head.point.y, z: head.part == Second ? '0 : TableZ};
  assign busy_o = accumulator_busy || aggregating;

  accumulator #(
      .Width       ($bits(point_t)),
      .Buckets     (Buckets),
      .AdderLatency(EngineLatency),
      .Merge       (protocol_pkg::ProfileMerges[Profile]),
      .HasG2       (HasG2),
      .Stages      (Stages)
  ) u_accumulator (
      .clk_i,
      .rst_i,
      .part_i       (part_q),
      .filled_i     (filled),
      .pop_o        (freed_o),
      .bucket_i     (own_bucket_t'(head.bucket)),
      .parity_i     (head.parity),
      .value_i      (point),
      .add_o        (accumulates),
      .a_o          (accumulator_a),
      .b_o          (accumulator_b),
      .sum_i        (sum),
      .take_i       (take),
      .take_bucket_i(own_bucket_t'(take_bucket)),
      .found_o      (found),
      .taken_o      (taken),
      .top_o        (top),
      .emptied_i    (aggregated),
      .issued_o,
      .stalled_o    (stalled),
      .busy_o       (accumulator_busy),
      .faults_o     (faults)
  );

  aggregator #(
      .Width       ($bits(point_t)),
      .Zero        (Identity),
      .AdderLatency(EngineLatency),
      .StoreLatency(bucket_pkg::store_latency(Stages)),
      .HasG2       (HasG2)
  ) u_aggregator (
      .clk_i,
      .rst_i,
      .part_i    (part_q),
      .start_i   (progress_i.aggregate),
      .top_i     (bucket_t'(top)),
      .busy_o    (aggregating),
      .done_o    (aggregated),
      .take_o    (take),
      .bucket_o  (take_bucket),
      .found_i   (found),
      .taken_i   (taken),
      .drive_o   (aggregator_drives),
      .add_o     (aggregates),
      .a_o       (aggregator_a),
      .b_o       (aggregator_b),
      .sum_i     (sum),
      .shown_i   (index_i.part),
      .plain_o   (plain),
      .weighted_o(weighted)
  );

  always_ff @(posedge clk_i) begin
    aggregator_drives_q <= aggregator_drives;
    adder_part_q <= part_q;
    a_q <= aggregator_drives_q ? aggregator_a : accumulator_a;
    b_q <= aggregator_drives_q ? aggregator_b : accumulator_b;
  end

  ec_adder #(
      .HasG2(HasG2)
  ) u_adder (
      .clk_i,
      .part_i(adder_part_q),
      .a_i   (a_q),
      .b_i   (b_q),
      .sum_o (sum)
  );

  engine_report #(
      .ReportWords(protocol_pkg::ProfileWords[Profile])
  ) u_report (
      .clk_i,
      .progress_i,
      .issued_i           (issued_o),
      .stalled_i          (stalled),
      .aggregating_i      (aggregating),
      .aggregated_i       (aggregated),
      .added_i            (accumulates && ends(part_q)),
      .aggregation_added_i(aggregates && ends(part_q)),
      .faults_i           (faults),
      .plain_i            (plain),
      .weighted_i         (weighted),
      .index_i,
      .word_o
  );

`ifndef SYNTHESIS
  always_ff @(posedge clk_i) begin
    if (!rst_i) one_block_at_a_time : assert (!(aggregating && (accumulator_busy || filled)));
  end
`endif
endmodule
