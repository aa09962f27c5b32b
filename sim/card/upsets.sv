// Flips single bits in the simulated kernel's registers and memories, when rtl_kernel.cpp asks.
// Each flip waits until its bit is in use, and is made between two rising edges of the clock. All
// but the first kind are in adder 0. docs/virtual-cards.md describes them.
//
// No variable that is written here may be declared in a generate block. Verilator 5.052 then fails
// now and again, with the error "Storing to parameter variable".
module upsets #(
    parameter int unsigned Buckets = 1
) (
    input logic clk_i
);
  import card_pkg::*;
  import protocol_pkg::*;

  localparam int unsigned PlaceBits = $clog2(Buckets);

  // In the order of FaultKind.
  typedef enum int unsigned {
    Digit,
    Half,
    Lane,
    LateSign,
    LateHalf,
    LateBucket,
    SumBucket,
    Full,
    Lost,
    Repeated
  } kind_e;

  import "DPI-C" function bit next_upset(output int unsigned kind, output int unsigned bit_number);

  `define UNIT msm_kernel.gen_adders[0].u_unit
  `define SELECTION `UNIT.u_selection
  `define QUEUE `SELECTION.gen_lanes[0].u_queue
  `define PREPARATION `UNIT.u_preparation
  `define AGGREGATOR `UNIT.u_engine.u_aggregator
  `define ACCUMULATOR `UNIT.u_engine.u_accumulator
  `define STORE `ACCUMULATOR.u_store
  `define FOUND `STORE.gen_ports[0].gen_flags[1].u_flag.stages_q
  `define FLIP(bits, index) bits[index] <= !bits[index]

  int unsigned kind_q, bit_q;
  bit asked_q, done_q;  // they differ while a flip is waiting
  bit sweeps, in_use, strikes;

  always_ff @(posedge clk_i) begin
    int unsigned kind, bit_number;

    if (asked_q == done_q) begin
      if (next_upset(kind, bit_number)) {asked_q, kind_q, bit_q} <= {!asked_q, kind, bit_number};
    end
  end

  assign sweeps = `AGGREGATOR.live && `AGGREGATOR.step.addend == AddBucket;

  always_comb begin
    case (kind_q)
      Digit: in_use = msm_kernel.row_valid;
      Half: in_use = `SELECTION.granted_q && `SELECTION.turn_q == '0;
      Lane: in_use = `SELECTION.granted_q;
      LateSign, LateHalf: in_use = `PREPARATION.u_valid.stages_q[ec_pkg::CrossingLatency-1];
      LateBucket: in_use = `ACCUMULATOR.issued_o;
      SumBucket: in_use = `ACCUMULATOR.returning;
      Lost: in_use = sweeps && `AGGREGATOR.found_i;
      Repeated: in_use = sweeps && !`AGGREGATOR.found_i;
      default: in_use = 1'b1;
    endcase
  end

  // With an event of its own, what depends on these bits is not evaluated twice in every cycle.
  always_ff @(negedge clk_i) strikes <= !strikes && asked_q != done_q && in_use;

  always @(posedge strikes) begin
    done_q <= asked_q;
    case (kind_q)
      Digit: msm_kernel.u_rows.digits_o <= msm_kernel.digits ^ row_t'(1) << bit_q % $bits(row_t);
      Half: `QUEUE.endo_q <= !`QUEUE.endo_q;
      Lane: `FLIP(`SELECTION.turn_q, bit_q % $clog2(Lanes));
      LateSign: `FLIP(`PREPARATION.u_there.receive_q, EntryBits);
      LateHalf: `FLIP(`PREPARATION.u_there.receive_q, EntryBits + 1);
      LateBucket: `FLIP(`ACCUMULATOR.u_scheduler.bucket_o, bit_q % PlaceBits);
      SumBucket: `FLIP(`ACCUMULATOR.u_returning_bucket.data_o, bit_q % PlaceBits);
      Full: `FLIP(`STORE.u_full.gen_writers[0].gen_readers[0].u_bits.bits, bit_q % Buckets);
      default: `FLIP(`FOUND, $high(`FOUND));
    endcase
  end
endmodule

bind msm_kernel upsets #(.Buckets(protocol_pkg::ProfileBuckets[Profile])) u_upsets (.clk_i(clk));
