// Empties the buckets into their plain sum and their sum weighted by bucket index, in at most
// (top_i / 64 + 20) * AdderLatency cycles in G1, and (top_i / 64 + 14) * AdderLatency in G2.
//
// The segments' running sums are stored nowhere: each returns from the adder just as its next turn
// comes. Only the last plain and weighted sum that passed are held, and in the end the result.
(* keep_hierarchy = "yes" *)
module aggregator
  import card_pkg::*;
  import part_pkg::*;
#(
    parameter int unsigned             Width        = 48,
    parameter logic        [Width-1:0] Zero         = '0,  // in G2, the first and the third part
    parameter int unsigned             AdderLatency = EngineLatency,
    parameter int unsigned             StoreLatency = 12,
    parameter bit                      HasG2        = 1'b0
) (
    input logic clk_i,
    input logic rst_i,

    input part_e part_i,  // the part that a_o and b_o carry in this cycle

    input  logic    start_i,
    input  bucket_t top_i,
    output logic    busy_o,
    output logic    done_o,   // for one cycle, with the result in place

    output logic                take_o,
    output bucket_t             bucket_o,
    input  logic                found_i,   // these two as bucket_store answers
    input  logic    [Width-1:0] taken_i,

    output logic             drive_o,  // the adder must take a_o and b_o in the next cycle
    output logic             add_o,    // with them: it adds, and does not merely carry a sum round
    output logic [Width-1:0] a_o,
    output logic [Width-1:0] b_o,
    input  logic [Width-1:0] sum_i,

    // After done_o, these give the part of each sum that shown_i named a cycle before.
    input  offset_t             shown_i,
    output logic    [Width-1:0] plain_o,
    output logic    [Width-1:0] weighted_o
);
  typedef logic [Width-1:0] value_t;

  aggregation_step_t early_step, step;
  part_e early_part_q;
  logic early_live, live, last;

  always_ff @(posedge clk_i) early_part_q <= later(part_i, 2 + StoreLatency);

  aggregation_sequencer #(
      .Period(AdderLatency)
  ) u_sequencer (
      .clk_i,
      .rst_i,
      .part_i(HasG2 ? early_part_q : Whole),
      .start_i,
      .top_i,
      .take_o,
      .bucket_o,
      .live_o(early_live),
      .step_o(early_step),
      .last_o(last)
  );

  delay #(
      .Width ($bits(step)),
      .Cycles(StoreLatency - 1)
  ) u_step (
      .clk_i,
      .data_i(early_step),
      .data_o(step)
  );

  valid_delay #(
      .Cycles(StoreLatency - 1)
  ) u_live (
      .clk_i,
      .rst_i,
      .valid_i(early_live),
      .valid_o(live)
  );

  valid_delay #(
      .Cycles(StoreLatency + 1)
  ) u_done (
      .clk_i,
      .rst_i,
      .valid_i(last),
      .valid_o(done_o)
  );

  always_ff @(posedge clk_i) busy_o <= (busy_o || start_i) && !done_o && !rst_i;

  // Each of these selects a whole point, so it is a register that can be replicated.
  (* max_fanout = 256 *) logic carries_q, holds_plain_q, holds_weighted_q;
  (* max_fanout = 256 *) logic adds_bucket_q, adds_itself_q, adds_plain_q, adds_weighted_q;
  (* max_fanout = 256 *) offset_t held_part_q;
  logic adds_zero_q;
  value_t zero;
  (* keep = "true" *) value_t unheld;  // apart, so that a held sum has only one LUT to pass

  always_ff @(posedge clk_i) begin
    add_o <= live && step.addend != AddNothing;
    carries_q <= !step.first;
    held_part_q <= live ? offset(later(part_i, 1)) : shown_i;
    holds_plain_q <= live && !step.weighted;
    holds_weighted_q <= live && step.weighted;
    adds_bucket_q <= step.addend == AddBucket && found_i;
    adds_itself_q <= step.addend == AddItself;
    adds_plain_q <= step.addend == AddHeldPlain;
    adds_weighted_q <= step.addend == AddHeldWeighted;
    adds_zero_q <= step.addend == AddNothing || step.addend == AddBucket && !found_i;
  end

  function automatic value_t only_if(logic chosen, value_t value);
    return chosen ? value : '0;
  endfunction

  assign drive_o = live;
  assign zero = HasG2 && part_i == Second ? '0 : Zero;
  assign a_o = carries_q ? sum_i : zero;
  assign unheld = only_if(adds_bucket_q, taken_i) | only_if(adds_itself_q, sum_i)
      | only_if(adds_zero_q, zero);
  assign b_o = unheld | only_if(adds_plain_q, plain_o) | only_if(adds_weighted_q, weighted_o);

  held_value #(
      .Width(Width),
      .HasG2(HasG2)
  ) u_plain (
      .clk_i,
      .part_i (held_part_q),
      .write_i(holds_plain_q),
      .value_i(a_o),
      .value_o(plain_o)
  );

  held_value #(
      .Width(Width),
      .HasG2(HasG2)
  ) u_weighted (
      .clk_i,
      .part_i (held_part_q),
      .write_i(holds_weighted_q),
      .value_i(a_o),
      .value_o(weighted_o)
  );

  if (HasG2 && AdderLatency % protocol_pkg::G2Parts != 0) begin : gen_check
    $error("a sum of G2 would not return in its slot after %0d cycles", AdderLatency);
  end

`ifndef SYNTHESIS
  // The sequencer's period must be the adder's latency, or a slot would meet another's sum.
  logic [AdderLatency:0] driven_q;
  logic [AdderLatency-1:0] was_weighted_q;

  always_ff @(posedge clk_i) begin
    driven_q <= {driven_q[AdderLatency-1:0], drive_o};
    was_weighted_q <= AdderLatency'({was_weighted_q, holds_weighted_q});
    if (driven_q[0] && carries_q && !rst_i) begin
      each_sum_returns_in_its_slot :
      assert (driven_q[AdderLatency] && was_weighted_q[AdderLatency-1] == holds_weighted_q);
    end
  end
`endif
endmodule
