// Counts where one adder's cycles go, and gives out its part of the result a word at a time.
module engine_report
  import card_pkg::*;
  import curve_pkg::point_t;
  import protocol_pkg::activity_t;
(
    input logic clk_i,

    input logic idle_i,
    input logic counting_i,
    input logic streaming_i,

    input logic issued_i,
    input logic stalled_i,
    input logic aggregating_i,
    input logic added_i,
    input logic aggregation_added_i,

    input point_t plain_i,
    input point_t weighted_i,

    input  word_index_t index_i,
    output word_t       word_o    // two cycles later
);
  activity_t counts_q;
  (* max_fanout = 256 *) word_index_t index_q;

  typedef logic [$bits(counts_q.waiting)-1:0] count_t;

  always_ff @(posedge clk_i) begin
    if (counting_i) begin
      if (issued_i) counts_q.accumulating <= counts_q.accumulating + 1'b1;
      else if (stalled_i) counts_q.stalled <= counts_q.stalled + 1'b1;
      else if (aggregating_i) counts_q.aggregating <= counts_q.aggregating + 1'b1;
      else if (streaming_i) counts_q.waiting <= counts_q.waiting + 1'b1;
      else counts_q.draining <= counts_q.draining + 1'b1;
    end
    if (added_i) counts_q.additions <= counts_q.additions + 1'b1;
    if (aggregation_added_i) begin
      counts_q.aggregation_additions <= counts_q.aggregation_additions + 1'b1;
    end
    if (idle_i) begin
      counts_q <= '0;
      counts_q.waiting <= count_t'(LeadingCycles);
      counts_q.draining <= count_t'(TrailingCycles);
    end
  end

  always_ff @(posedge clk_i) begin
    index_q <= index_i;
    unique case (index_q)
      0: word_o <= word_t'(plain_i.x);
      1: word_o <= word_t'(plain_i.y);
      2: word_o <= word_t'(plain_i.z);
      3: word_o <= word_t'(weighted_i.x);
      4: word_o <= word_t'(weighted_i.y);
      5: word_o <= word_t'(weighted_i.z);
      default: word_o <= word_t'(counts_q);
    endcase
  end
endmodule
