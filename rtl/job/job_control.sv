// Takes a job through its phases: the command, the lanes' tags, its rows, the trailer, the drain,
// aggregation and the report. All lanes move together, a word at a time.
(* keep_hierarchy = "yes" *)
module job_control
  import card_pkg::*;
  import protocol_pkg::command_t;
  import protocol_pkg::trailer_t;
(
    input logic clk_i,
    input logic rst_i,

    // The digit stream. A word comes a cycle after its pop.
    input  logic     digits_filled_i,
    output logic     digits_pop_o,
    input  command_t command_i,
    input  trailer_t trailer_i,

    input  lanes_t lanes_filled_i,
    input  logic   room_i,          // every lane queue can take a row
    output logic   lanes_pop_o,
    output beat_e  beat_o,
    output logic   tags_o,

    input  logic      busy_i,      // some adder has a point on its way, or aggregates
    output progress_t progress_o,
    output logic      report_o,
    input  logic      reported_i,

    output command_t command_o,
    output trailer_t trailer_o
);
  // Work may be on its way between two blocks, or across an SLR, with neither of them busy. This
  // many quiet cycles are longer than any such gap, and than the running sums take to settle.
  localparam int unsigned QuietCycles = 16;

  typedef enum logic [2:0] {
    Idle,
    Command,
    Tags,
    Rows,
    Trailer,
    Drain,
    Aggregate,
    Report
  } phase_e;

  phase_e phase_q, phase_d;
  logic [$bits(command_i.rows)-2:0] row_pairs_q;  // still to be begun
  logic [$clog2(QuietCycles):0] quiet_q;
  logic wants_word_q, has_trailer_q, quiet;
  logic moves_q, ends_row_q, more_q, pair_ended_q, ends_pair;

  assign lanes_pop_o = moves_q && &lanes_filled_i && (!ends_row_q || digits_filled_i && room_i);
  assign digits_pop_o =
      digits_filled_i && (wants_word_q || ends_row_q && &lanes_filled_i && room_i);
  assign ends_pair = lanes_pop_o && beat_o == ThirdWord;
  assign tags_o = phase_q == Tags;
  assign report_o = phase_q == Report;
  assign quiet = quiet_q[$clog2(QuietCycles)];

  always_comb begin
    phase_d = phase_q;
    unique case (phase_q)
      Idle: if (digits_filled_i) phase_d = Command;
      Command: phase_d = Tags;
      Tags, Rows: if (pair_ended_q) phase_d = moves_q ? Rows : Trailer;
      Trailer: if (digits_filled_i) phase_d = Drain;
      Drain: if (quiet) phase_d = command_o.aggregate ? Aggregate : Report;
      Aggregate: if (quiet) phase_d = Report;
      default: if (reported_i) phase_d = Idle;
    endcase
  end

  always_ff @(posedge clk_i) begin
    phase_q <= phase_d;
    quiet_q <= busy_i || quiet || !(phase_q inside {Drain, Aggregate}) ? '0 : quiet_q + 1'b1;
    progress_o <= '{
        idle: phase_q == Idle,
        counting: !(phase_q inside {Idle, Report}),
        streaming: !(phase_q inside {Drain, Aggregate, Report}),
        aggregate: phase_q == Drain && quiet && command_o.aggregate
    };
    wants_word_q <= phase_d inside {Idle, Trailer} || rst_i;
    if (rst_i) phase_q <= Idle;

    has_trailer_q <= phase_q == Trailer;
    if (has_trailer_q) trailer_o <= trailer_i;
    if (phase_q == Command) command_o <= command_i;
  end

  // The lanes. The phase and the count follow a cycle behind them, and more_q one more: that is in
  // time, as a pair of rows takes three cycles and its first word ends no row.
  always_ff @(posedge clk_i) begin
    pair_ended_q <= ends_pair;
    more_q <= row_pairs_q != '0;
    if (phase_q == Command) row_pairs_q <= command_i.rows[$bits(command_i.rows)-1:1];
    else if (pair_ended_q) row_pairs_q <= row_pairs_q - 1'b1;

    moves_q <= phase_q == Command || (moves_q && !(ends_pair && !more_q));
    if (lanes_pop_o) begin
      beat_o <= beat_o == FirstWord ? SecondWord : beat_o == SecondWord ? ThirdWord : FirstWord;
      ends_row_q <= beat_o != ThirdWord && (phase_q == Rows || pair_ended_q);
    end
    if (rst_i) begin
      {moves_q, ends_row_q} <= '0;
      beat_o <= FirstWord;
    end
  end

  if (protocol_pkg::TagRows != 2) begin : gen_check
    $error("the tags must be one pair of rows");
  end

`ifndef SYNTHESIS
  always_ff @(posedge clk_i) begin
    if (!rst_i) rows_come_in_pairs : assert (phase_q != Command || !command_i.rows[0]);
  end
`endif
endmodule
