// Counts a job's cycles and rows, and sends its result: the report, then each adder's words.
//
// It asks every adder for the same word, and keeps the answer that is due. A word is pushed
// WordLatency + 1 cycles after room_i allowed it.
(* keep_hierarchy = "yes" *)
module job_report
  import card_pkg::*;
  import protocol_pkg::*;
#(
    parameter  int unsigned Profile = DefaultProfile,
    localparam int unsigned Adders  = ProfileAdders[Profile]
) (
    input logic clk_i,
    input logic rst_i,

    input logic      idle_i,
    input logic      counting_i,
    input logic      row_i,
    input tag_t      tag_i,
    input logic      lost_i,
    input logic      bad_digit_i,
    input lanes_t    stray_i,
    input checksum_t scalar_checksum_i,
    input checksum_t table_checksum_i,

    input  logic send_i,  // held until sent_o
    output logic sent_o,

    output word_index_t index_o,
    input  word_t       words_i[Adders],  // WordLatency cycles later

    input  logic  room_i,
    output logic  push_o,
    output word_t word_o
);
  localparam int unsigned Words = ProfileWords[Profile];
  localparam int unsigned LastPart = part_pkg::most_after_first(ProfileHasG2[Profile]);

  typedef logic [Adders:0] source_t;  // one bit for the report, and one for each adder

  report_t report_q;
  source_t source_q, source;
  (* max_fanout = 256 *) source_t due_q;
  logic asks, asked, ends_part, ends_source;
  word_t word;

  always_ff @(posedge clk_i) begin
    report_q.version <= $bits(report_q.version)'(Version);
    report_q.curve <= $bits(report_q.curve)'(curve_pkg::CurveId);
    report_q.profile <= $bits(report_q.profile)'(Profile);
    report_q.words <= $bits(report_q.words)'(Words);
    report_q.tag <= tag_i;
    report_q.lost <= lost_i;
    report_q.bad_digit <= bad_digit_i;
    report_q.stray_lanes <= stray_i;
    report_q.scalar_checksum <= scalar_checksum_i;
    report_q.table_checksum <= table_checksum_i;
    if (row_i) report_q.rows <= report_q.rows + 1'b1;
    if (counting_i) report_q.cycles <= report_q.cycles + 1'b1;
    if (idle_i) begin
      report_q.rows   <= '0;
      report_q.cycles <= $bits(report_q.cycles)'(LeadingCycles + trailing_cycles(Words));
    end
  end

  assign asks = send_i && room_i && !sent_o;
  assign ends_part = 32'(index_o.item) == SumWords;
  assign ends_source = source_q[0] || ends_part && 32'(index_o.part) == LastPart;

  always_ff @(posedge clk_i) begin
    if (asks) begin
      if (ends_source) {sent_o, source_q, index_o} <= {source_q, 1'b0, word_index_t'(0)};
      else if (ends_part) index_o <= '{part: index_o.part + 1'b1, item: 1};
      else index_o.item <= index_o.item + 1'b1;
    end
    if (!send_i) begin
      {sent_o, index_o} <= '0;
      source_q <= source_t'(1);
    end
  end

  valid_delay #(
      .Cycles(WordLatency)
  ) u_asked (
      .clk_i,
      .rst_i,
      .valid_i(asks),
      .valid_o(asked)
  );

  delay #(
      .Width ($bits(source_t)),
      .Cycles(WordLatency - 1)
  ) u_source (
      .clk_i,
      .data_i(source_q),
      .data_o(source)
  );

  always_comb begin
    word = due_q[0] ? word_t'(report_q) : '0;
    for (int adder = 0; adder < Adders; adder++) word |= due_q[1+adder] ? words_i[adder] : '0;
  end

  always_ff @(posedge clk_i) begin
    due_q  <= source;
    push_o <= asked && !rst_i;
    word_o <= word;
  end
endmodule
