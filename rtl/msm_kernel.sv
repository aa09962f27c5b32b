// The RTL kernel. It runs freely and has only AXI4-Stream ports, named as Vitis wants them.
// platform/protocol.toml says what they carry.
module msm_kernel #(
    parameter int unsigned Profile = protocol_pkg::DefaultProfile  // its id in platform/profiles.toml
) (
    input logic ap_clk,
    input logic ap_rst_n,

    input  logic         digits_tvalid,
    output logic         digits_tready,
    input  logic [511:0] digits_tdata,

    input  logic         points0_tvalid,
    output logic         points0_tready,
    input  logic [511:0] points0_tdata,
    input  logic         points1_tvalid,
    output logic         points1_tready,
    input  logic [511:0] points1_tdata,
    input  logic         points2_tvalid,
    output logic         points2_tready,
    input  logic [511:0] points2_tdata,
    input  logic         points3_tvalid,
    output logic         points3_tready,
    input  logic [511:0] points3_tdata,
    input  logic         points4_tvalid,
    output logic         points4_tready,
    input  logic [511:0] points4_tdata,
    input  logic         points5_tvalid,
    output logic         points5_tready,
    input  logic [511:0] points5_tdata,
    input  logic         points6_tvalid,
    output logic         points6_tready,
    input  logic [511:0] points6_tdata,

    output logic         reports_tvalid,
    input  logic         reports_tready,
    output logic [511:0] reports_tdata
);
  import card_pkg::*;
  import protocol_pkg::*;

  localparam int unsigned Adders = ProfileAdders[Profile];
  localparam bit HasG2 = ProfileHasG2[Profile];

  logic clk, port_rst, rst;

  assign clk = ap_clk;

  reset_relay u_reset (
      .clk_i     (clk),
      .rst_ni    (ap_rst_n),
      .near_rst_o(port_rst),
      .far_rst_o (rst)
  );

  // The streams in.
  logic digits_filled, digits_pop, lanes_pop;
  row_t digit_word;  // or a command, or a trailer
  lanes_t points_tvalid, points_tready, lanes_filled;
  word_t points_tdata[Lanes], words[Lanes];

  assign points_tvalid = {
    points6_tvalid, points5_tvalid, points4_tvalid, points3_tvalid,
    points2_tvalid, points1_tvalid, points0_tvalid
  };
  assign {
    points6_tready, points5_tready, points4_tready, points3_tready,
    points2_tready, points1_tready, points0_tready
  } = points_tready;
  assign points_tdata = '{
    points0_tdata, points1_tdata, points2_tdata, points3_tdata,
    points4_tdata, points5_tdata, points6_tdata
  };

  stream_inlet #(
      .Width($bits(row_t))
  ) u_digits (
      .clk_i   (clk),
      .rst_i   (rst),
      .tvalid_i(digits_tvalid),
      .tready_o(digits_tready),
      .tdata_i (digits_tdata),
      .filled_o(digits_filled),
      .pop_i   (digits_pop),
      .word_o  (digit_word)
  );

  for (genvar lane = 0; lane < Lanes; lane++) begin : gen_lanes
    stream_inlet u_points (
        .clk_i   (clk),
        .rst_i   (rst),
        .tvalid_i(points_tvalid[lane]),
        .tready_o(points_tready[lane]),
        .tdata_i (points_tdata[lane]),
        .filled_o(lanes_filled[lane]),
        .pop_i   (lanes_pop),
        .word_o  (words[lane])
    );
  end

  // The job, and its rows.
  logic [Adders-1:0] room, busy, lost, bad_digit;
  logic report, reported, row_valid;
  beat_t beat;
  part_pkg::part_e part;
  progress_t progress;
  // verilator lint_off UNUSEDSIGNAL
  command_t command;  // only job_control reads `rows`, `aggregate` and `g2`
  // verilator lint_on UNUSEDSIGNAL
  trailer_t trailer;
  row_t digits;
  lanes_t finite, stray;
  entry_t entries[Lanes];
  checksum_t table_checksum;

  job_control #(
      .HasG2(HasG2)
  ) u_control (
      .clk_i          (clk),
      .rst_i          (rst),
      .digits_filled_i(digits_filled),
      .digits_pop_o   (digits_pop),
      .command_i      ($bits(command_t)'(digit_word)),
      .trailer_i      ($bits(trailer_t)'(digit_word)),
      .lanes_filled_i (lanes_filled),
      .room_i         (&room),
      .lanes_pop_o    (lanes_pop),
      .beat_o         (beat),
      .busy_i         (busy != '0),
      .progress_o     (progress),
      .report_o       (report),
      .reported_i     (reported),
      .command_o      (command),
      .trailer_o      (trailer)
  );

  row_reader #(
      .HasG2(HasG2)
  ) u_rows (
      .clk_i     (clk),
      .rst_i     (rst),
      .clear_i   (progress.idle),
      .tag_i     (command.tag),
      .pop_i     (lanes_pop),
      .beat_i    (beat),
      .words_i   (words),
      .digits_i  (digit_word),
      .valid_o   (row_valid),
      .part_o    (part),
      .digits_o  (digits),
      .finite_o  (finite),
      .entries_o (entries),
      .stray_o   (stray),
      .checksum_o(table_checksum)
  );

  // Every adder sees every row.
  word_index_t index;
  word_t adder_words[Adders];

  for (genvar adder = 0; adder < Adders; adder++) begin : gen_adders
    adder_unit #(
        .Profile(Profile),
        .Adder  (adder)
    ) u_unit (
        .clk_i      (clk),
        .rst_i      (rst),
        .progress_i (progress),
        .iteration_i(command.iteration),
        .room_o     (room[adder]),
        .valid_i    (row_valid),
        .part_i     (part),
        .digits_i   (digits),
        .finite_i   (finite),
        .entries_i  (entries),
        .busy_o     (busy[adder]),
        .lost_o     (lost[adder]),
        .bad_digit_o(bad_digit[adder]),
        .index_i    (index),
        .word_o     (adder_words[adder])
    );
  end

  // The stream out.
  logic result_room, result_push;
  word_t result_word;

  job_report #(
      .Profile(Profile)
  ) u_report (
      .clk_i            (clk),
      .rst_i            (rst),
      .idle_i           (progress.idle),
      .counting_i       (progress.counting),
      .row_i            (row_valid),
      .tag_i            (command.tag),
      .lost_i           (lost != '0),
      .bad_digit_i      (bad_digit != '0),
      .stray_i          (stray),
      .scalar_checksum_i(trailer.scalar_checksum),
      .table_checksum_i (table_checksum),
      .send_i           (report),
      .sent_o           (reported),
      .index_o          (index),
      .words_i          (adder_words),
      .room_i           (result_room),
      .push_o           (result_push),
      .word_o           (result_word)
  );

  stream_outlet #(
      .Lag(WordLatency + 1)
  ) u_results (
      .clk_i   (clk),
      .rst_i   (port_rst),
      .room_o  (result_room),
      .push_i  (result_push),
      .word_i  (result_word),
      .tvalid_o(reports_tvalid),
      .tready_i(reports_tready),
      .tdata_o (reports_tdata)
  );
endmodule
