// The fixed schedule of aggregation: which bucket to take, and what the adder does, in each cycle.
//
// Bucket j = step * 64 + m belongs to segment m, so the sweep can start at the highest step in use.
// A segment has a plain sum S and a weighted sum T. All 128 circle through the adder, one slot each
// in a pass of Period cycles, and they keep  sum of j * B[j] = sum over m of (M * T[m] + m * S[m]),
// where M is the number of segments:
//
//   Sweep, once a step from the top:   S += B[step * 64 + m],  T += the old S
//   then, to halve M, for the segments m and n = m + M/2:
//     Double   T += T
//     Lift     T[n] += S[n]
//     Join     S[n] += S[m],  T[n] += T[m], and the pair goes on as segment m
//
// Slots hold the segments in bit-reversed order, so the two of a pair pass with no other live one
// between them. If the top bucket is among the first 32, M starts at the least power of two that
// covers it, and at least 2, as if the halvings before that were done.
//
// In G2 a slot takes three cycles, so only 16 segments fit a pass. Its buckets take four places
// each, so a step covers the same 64 places, and a segment's reversed number is already its place.
module aggregation_sequencer
  import card_pkg::*;
  import part_pkg::*;
  import protocol_pkg::*;
#(
    parameter int unsigned Period = EngineLatency
) (
    input logic clk_i,
    input logic rst_i,

    input part_e   part_i,   // the part that the outputs are for in the next cycle
    input logic    start_i,
    input bucket_t top_i,

    // All are registers.
    output logic              take_o,
    output bucket_t           bucket_o,
    output logic              live_o,
    output aggregation_step_t step_o,
    output logic              last_o
);
  localparam int unsigned Slots = 2 * 2 ** SegmentBits;
  localparam int unsigned G2SegmentBits = SegmentBits - G2PartBits;

  typedef enum logic [2:0] {
    Idle,
    Sweep,
    Double,
    Lift,
    Join,
    Collect
  } pass_e;
  typedef logic [SegmentBits-1:0] segment_t;

  pass_e pass_q;
  logic [$clog2(Period+1)-1:0] slot_q;
  logic [BucketBits-SegmentBits-1:0] step_q;
  segment_t joined_q;  // a live slot has all these bits set
  segment_t joining_q;  // the bit above those
  logic g2, steps, asked_q, first_q, weighted, upper, in_use, live, last_slot_q, last_join;
  segment_t place, own_place, segment, skipped;
  bucket_t covered;
  addend_e addend;

  assign {place, weighted} = slot_q[SegmentBits:0];
  assign own_place = place & ~joined_q;
  assign segment = {<<{own_place}};
  assign upper = (place & joining_q) != '0;
  assign g2 = part_i != Whole;
  assign steps = ends(part_i);
  assign in_use = g2 ? slot_q >> 1 + G2SegmentBits == '0 : slot_q >> 1 + SegmentBits == '0;
  assign live = pass_q != Idle && in_use && (place & joined_q) == joined_q;
  assign last_join = g2 ? joining_q[G2SegmentBits-1] : joining_q[SegmentBits-1];
  assign covered = top_i | bucket_t'(g2 ? 2 ** G2PartBits : 1);

  for (genvar i = 0; i < SegmentBits; i++) begin : gen_skipped
    assign skipped[i] = covered >> SegmentBits - 1 - i == '0;
  end

  always_comb begin
    addend = AddNothing;
    unique case (pass_q)
      Sweep: addend = weighted ? AddHeldPlain : AddBucket;
      Double: if (weighted) addend = AddItself;
      Lift: if (weighted && upper) addend = AddHeldPlain;
      Join: if (upper) addend = weighted ? AddHeldWeighted : AddHeldPlain;
      default: ;
    endcase
  end

  always_ff @(posedge clk_i) begin
    live_o <= live;
    take_o <= live && pass_q == Sweep && !weighted;
    bucket_o <= {step_q, segment | segment_t'(offset(part_i))};
    step_o <= '{first: first_q, weighted: weighted, addend: addend};
    last_o <= pass_q == Collect && last_slot_q && steps;
    if (rst_i) {live_o, take_o, last_o} <= '0;
  end

  always_ff @(posedge clk_i) begin
    asked_q <= (start_i || asked_q) && !steps && !rst_i;
    if (steps) begin
      slot_q <= pass_q == Idle || last_slot_q ? '0 : slot_q + 1'b1;
      last_slot_q <= 32'(slot_q) == (g2 ? Period / G2Parts - 2 : Period - 2);
    end
    if (pass_q == Idle) begin
      step_q <= top_i[BucketBits-1:SegmentBits];
      joined_q <= skipped;
      first_q <= 1'b1;
      if ((start_i || asked_q) && steps) pass_q <= Sweep;
    end else if (last_slot_q && steps) begin
      first_q <= 1'b0;
      unique case (pass_q)
        Sweep: begin
          step_q <= step_q - 1'b1;
          joining_q <= joined_q + 1'b1;
          if (step_q == '0) pass_q <= Double;
        end
        Double:  pass_q <= Lift;
        Lift:    pass_q <= Join;
        Join: begin
          joined_q <= joined_q | joining_q;
          joining_q <= joining_q << 1;
          pass_q <= last_join ? Collect : Double;
        end
        default: pass_q <= Idle;
      endcase
    end
    if (rst_i) pass_q <= Idle;
  end

  if (Period < Slots) begin : gen_check
    $error("a period of %0d cycles does not hold the segments' %0d sums", Period, Slots);
  end
endmodule
