// Counts where one adder's cycles go, notes the job's faults, and gives out the adder's part of the
// result a word at a time.
//
// Sums are shown only to the job that made them. A later one may belong to another process.
module engine_report
  import card_pkg::*;
  import curve_pkg::point_t;
  import protocol_pkg::activity_t;
#(
    parameter int unsigned ReportWords = 1
) (
    input logic clk_i,

    // verilator lint_off UNUSEDSIGNAL
    input progress_t progress_i,  // `aggregate` is not for this block
    // verilator lint_on UNUSEDSIGNAL

    input logic issued_i,
    input logic stalled_i,
    input logic aggregating_i,
    input logic aggregated_i,
    input logic added_i,
    input logic aggregation_added_i,

    input bucket_pkg::faults_t faults_i,

    // The part that index_i named in the cycle before.
    input point_t plain_i,
    input point_t weighted_i,

    input  word_index_t index_i,
    output word_t       word_o    // two cycles later
);
  activity_t counts_q;
  (* max_fanout = 256 *) logic [$bits(index_i.item)-1:0] item_q;
  logic has_sums_q, shows;

  typedef logic [$bits(counts_q.waiting)-1:0] count_t;

  always_ff @(posedge clk_i) begin
    if (progress_i.counting) begin
      if (issued_i) counts_q.accumulating <= counts_q.accumulating + 1'b1;
      else if (stalled_i) counts_q.stalled <= counts_q.stalled + 1'b1;
      else if (aggregating_i) counts_q.aggregating <= counts_q.aggregating + 1'b1;
      else if (progress_i.streaming) counts_q.waiting <= counts_q.waiting + 1'b1;
      else counts_q.draining <= counts_q.draining + 1'b1;
    end
    if (added_i) counts_q.additions <= counts_q.additions + 1'b1;
    if (aggregation_added_i) begin
      counts_q.aggregation_additions <= counts_q.aggregation_additions + 1'b1;
    end
    if (faults_i.bad_point) counts_q.bad_point <= 1'b1;
    if (faults_i.bad_sum) counts_q.bad_sum <= 1'b1;
    if (faults_i.bad_full_bit) counts_q.bad_full_bit <= 1'b1;
    if (faults_i.unbalanced) counts_q.unbalanced <= 1'b1;
    if (progress_i.idle) begin
      counts_q <= '0;
      counts_q.waiting <= count_t'(LeadingCycles);
      counts_q.draining <= count_t'(trailing_cycles(ReportWords));
    end
  end

  assign shows = index_i.item == '0 || has_sums_q && (progress_i.g2 || index_i.part == '0);

  always_ff @(posedge clk_i) begin
    has_sums_q <= (has_sums_q || aggregated_i) && !progress_i.idle;
    item_q <= shows ? index_i.item : '1;
    unique case (item_q)
      0: word_o <= word_t'(counts_q);
      1: word_o <= word_t'(plain_i.x);
      2: word_o <= word_t'(plain_i.y);
      3: word_o <= word_t'(plain_i.z);
      4: word_o <= word_t'(weighted_i.x);
      5: word_o <= word_t'(weighted_i.y);
      6: word_o <= word_t'(weighted_i.z);
      default: word_o <= '0;
    endcase
  end
endmodule
