// One adder with its buckets, and the two blocks that take turns with it.
(* keep_hierarchy = "yes" *)
module bucket_engine
  import card_pkg::*;
  import curve_pkg::*;
#(
    parameter bit Merge = 1'b1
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
  logic filled, stalled, accumulator_busy, aggregating, aggregated;
  logic accumulates, aggregates, aggregator_drives, take, found;
  (* max_fanout = 256 *) logic aggregator_drives_q;  // it is replicated only within its own block
  prepared_t head;
  point_t point, accumulator_a, accumulator_b, aggregator_a, aggregator_b, a_q, b_q, sum, taken;
  point_t plain, weighted;
  bucket_t take_bucket, top;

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

  assign point  = '{x: head.point.x, y: head.point.y, z: TableZ};
  assign busy_o = accumulator_busy || aggregating;

  accumulator #(
      .Width       ($bits(point_t)),
      .BucketBits  ($bits(bucket_t)),
      .AdderLatency(EngineLatency),
      .Merge       (Merge)
  ) u_accumulator (
      .clk_i,
      .rst_i,
      .filled_i     (filled),
      .pop_o        (freed_o),
      .bucket_i     (head.bucket),
      .value_i      (point),
      .add_o        (accumulates),
      .a_o          (accumulator_a),
      .b_o          (accumulator_b),
      .sum_i        (sum),
      .take_i       (take),
      .take_bucket_i(take_bucket),
      .found_o      (found),
      .taken_o      (taken),
      .top_o        (top),
      .emptied_i    (aggregated),
      .issued_o,
      .stalled_o    (stalled),
      .busy_o       (accumulator_busy)
  );

  aggregator #(
      .Width       ($bits(point_t)),
      .Zero        (Identity),
      .AdderLatency(EngineLatency)
  ) u_aggregator (
      .clk_i,
      .rst_i,
      .start_i   (progress_i.aggregate),
      .top_i     (top),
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
      .plain_o   (plain),
      .weighted_o(weighted)
  );

  always_ff @(posedge clk_i) begin
    aggregator_drives_q <= aggregator_drives;
    a_q <= aggregator_drives_q ? aggregator_a : accumulator_a;
    b_q <= aggregator_drives_q ? aggregator_b : accumulator_b;
  end

  ec_adder u_adder (
      .clk_i,
      .a_i  (a_q),
      .b_i  (b_q),
      .sum_o(sum)
  );

  engine_report u_report (
      .clk_i,
      .idle_i             (progress_i.idle),
      .counting_i         (progress_i.counting),
      .streaming_i        (progress_i.streaming),
      .issued_i           (issued_o),
      .stalled_i          (stalled),
      .aggregating_i      (aggregating),
      .added_i            (accumulates),
      .aggregation_added_i(aggregates),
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
