// All that the card has once for each adder: it selects the pairs of one iteration from the rows,
// prepares their points, and sums them in an engine, which may be in another SLR.
//
// Nothing between the lane queues and the engine can stall, so a pair starts only when the engine's
// queue has a place for it.
(* keep_hierarchy = "yes" *)
module adder_unit
  import card_pkg::*;
  import part_pkg::*;
  import protocol_pkg::Lanes;
#(
    parameter int unsigned Profile = protocol_pkg::DefaultProfile,
    parameter int unsigned Adder   = 0
) (
    input logic clk_i,
    input logic rst_i,

    input progress_t  progress_i,
    input iteration_t iteration_i,

    // A row, as for point_selection.
    output logic   room_o,
    input  logic   valid_i,
    input  part_e  part_i,
    input  row_t   digits_i,
    input  lanes_t finite_i,
    input  entry_t entries_i[Lanes],

    output logic busy_o,

    // These hold once all is quiet.
    output logic lost_o,       // the pairs issued are not those selected
    output logic bad_digit_o,  // point_selection found a flipped bit in this job

    input  word_index_t index_i,
    output word_t       word_o    // WordLatency cycles later
);
  localparam bit HasG2 = protocol_pkg::ProfileHasG2[Profile];

  typedef logic [7:0] balance_t;

  logic [Lanes-1:0][1:0] selected;
  logic has_place, granted, pair_valid, prepared_valid, selection_busy, on_their_way;
  logic bad_digit, freed, issued, engine_busy;
  pair_t pair;
  prepared_t prepared;
  progress_t progress;

  point_selection #(
      .Adder(Adder),
      .HasG2(HasG2)
  ) u_selection (
      .clk_i,
      .rst_i,
      .clear_i    (progress_i.idle),
      .iteration_i,
      .room_o,
      .valid_i,
      .part_i,
      .digits_i,
      .finite_i,
      .entries_i,
      .selected_o (selected),
      .room_i     (has_place),
      .granted_o  (granted),
      .valid_o    (pair_valid),
      .pair_o     (pair),
      .busy_o     (selection_busy),
      .bad_digit_o(bad_digit)
  );

  occupancy #(
      .Capacity(ArrivalDepth - 1),
      .Lag     (1 + most_after_first(HasG2))
  ) u_places (
      .clk_i,
      .rst_i,
      .enter_i(granted),
      .leave_i(freed),
      .any_o  (on_their_way),
      .room_o (has_place)
  );

  point_preparation #(
      .HasG2(HasG2)
  ) u_preparation (
      .clk_i,
      .rst_i,
      .valid_i   (pair_valid),
      .pair_i    (pair),
      .valid_o   (prepared_valid),
      .prepared_o(prepared)
  );

  always_comb begin
    progress = progress_i;
    progress.streaming |= selection_busy || on_their_way;
  end

  always_ff @(posedge clk_i) begin
    busy_o <= selection_busy || on_their_way || engine_busy;
    bad_digit_o <= (bad_digit_o || bad_digit) && !progress_i.idle;
  end

  // The engine's side.
  logic far_rst, far_valid, far_freed, far_issued, far_busy;
  prepared_t far_prepared;
  progress_t far_progress;
  word_index_t far_index;
  word_t far_word;

  slr_crossing #(
      .Width($bits({rst_i, progress, prepared_valid, prepared, index_i}))
  ) u_to_engine (
      .clk_i,
      .data_i({rst_i, progress, prepared_valid, prepared, index_i}),
      .data_o({far_rst, far_progress, far_valid, far_prepared, far_index})
  );

  bucket_engine #(
      .Profile(Profile)
  ) u_engine (
      .clk_i,
      .rst_i     (far_rst),
      .progress_i(far_progress),
      .valid_i   (far_valid),
      .prepared_i(far_prepared),
      .freed_o   (far_freed),
      .issued_o  (far_issued),
      .busy_o    (far_busy),
      .index_i   (far_index),
      .word_o    (far_word)
  );

  slr_crossing #(
      .Width($bits({freed, issued, engine_busy, word_o}))
  ) u_from_engine (
      .clk_i,
      .data_i({far_freed, far_issued, far_busy, far_word}),
      .data_o({freed, issued, engine_busy, word_o})
  );

  // The pairs that were selected, less those that were issued.
  balance_t terms[Lanes+1], balance;

  for (genvar lane = 0; lane < Lanes; lane++) begin : gen_terms
    assign terms[lane] = balance_t'({&selected[lane], ^selected[lane]});
  end
  assign terms[Lanes] = issued ? '1 : '0;

  running_sum #(
      .Width($bits(balance_t)),
      .Terms(Lanes + 1)
  ) u_balance (
      .clk_i,
      .clear_i(progress_i.idle),
      .terms_i(terms),
      .sum_o  (balance)
  );

  assign lost_o = balance != '0;
endmodule
