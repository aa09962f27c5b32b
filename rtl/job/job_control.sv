// Takes a job through its phases: the command, the lanes' tags and its rows, the trailer, the
// drain, aggregation and the report.
(* keep_hierarchy = "yes" *)
module job_control
  import card_pkg::*;
  import protocol_pkg::command_t;
  import protocol_pkg::trailer_t;
#(
    parameter bit HasG2 = 1'b0
) (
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
    output beat_t  beat_o,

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
    Rows,
    Trailer,
    Drain,
    Aggregate,
    Report
  } phase_e;

  phase_e phase_q, phase_d;
  logic [$clog2(QuietCycles):0] quiet_q;
  logic wants_word_q, has_trailer_q, quiet, ends_point, rows_ended;

  lane_control #(
      .HasG2(HasG2)
  ) u_lanes (
      .clk_i,
      .rst_i,
      .start_i     (phase_q == Command),
      .rows_i      (command_i.rows),
      .g2_i        (command_i.g2),
      .filled_i    (&lanes_filled_i),
      .has_digits_i(digits_filled_i),
      .room_i,
      .pop_o       (lanes_pop_o),
      .beat_o,
      .ends_point_o(ends_point),
      .ended_o     (rows_ended)
  );

  // A word of digits stays at the head of its queue for all the rows of its points.
  assign digits_pop_o =
      digits_filled_i && (wants_word_q || ends_point && &lanes_filled_i && room_i);
  assign report_o = phase_q == Report;
  assign quiet = quiet_q[$clog2(QuietCycles)];

  always_comb begin
    phase_d = phase_q;
    unique case (phase_q)
      Idle: if (digits_filled_i) phase_d = Command;
      Command: phase_d = Rows;
      Rows: if (rows_ended) phase_d = Trailer;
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
        aggregate: phase_q == Drain && quiet && command_o.aggregate,
        g2: HasG2 && command_o.g2 && !(phase_q inside {Idle, Command})
    };
    wants_word_q <= phase_d inside {Idle, Trailer} || rst_i;
    if (rst_i) phase_q <= Idle;

    has_trailer_q <= phase_q == Trailer;
    if (has_trailer_q) trailer_o <= trailer_i;
    if (phase_q == Command) command_o <= command_i;
  end
endmodule
