// In G2, `dut` gives its adder only whole values: three parts in a row, in the cycles that are
// theirs, from the three places of one bucket.
//
// They are also the parts of the same two values. With Alike every value has three equal parts, and
// any may differ from all other values, so an addition that mixed two would have unequal ones.
module parts_together
  import part_pkg::*;
#(
    parameter bit Alike = 1'b0
) (
    input logic clk_i,

    input part_e part_i,           // at the adder
    input part_e bank_part_i,      // in the banks' input registers
    input part_e arriving_part_i,  // at the scheduler

    input logic [3:0] held_i,
    input logic [7:0] full_i,
    input logic [7:0] stored_i
);
  typedef struct packed {
    logic bucket;
    offset_t offset;
    logic [1:0] operands;
  } addition_t;

  function automatic logic continues(addition_t earlier, addition_t next);
    return next.bucket == earlier.bucket && (!Alike || next.operands == earlier.operands);
  endfunction

  addition_t addition, last_q;
  logic added_q;

  assign addition = dut.addition;

  always_ff @(posedge clk_i) begin
    {added_q, last_q} <= {dut.add_o, addition};
    in_its_cycle : assert (!dut.add_o || addition.offset == offset(part_i));
    if (part_i != First) begin
      all_or_none : assert (dut.add_o == added_q);
      of_the_same_values : assert (!dut.add_o || continues(last_q, addition));
    end
  end

  // Why: each memory holds whole values, in the cycle before a first part would reach it.
  for (genvar slot = 0; slot < 4; slot++) begin : gen_slots
    logic [2:0] parts;

    for (genvar i = 0; i < 3; i++) assign parts[i] = `SCHEDULER.values[4*slot+i][0];
    always_ff @(posedge clk_i) begin
      if (arriving_part_i == First && held_i[slot]) begin
        assert (offset_t'(`SCHEDULER.buckets_q[slot]) == '0 && (!Alike || parts inside {'0, '1}));
      end
    end
  end

  for (genvar low = 0; low < 8; low += 4) begin : gen_buckets
    always_ff @(posedge clk_i) begin
      if (bank_part_i == First) begin
        assert (full_i[low+:4] inside {4'b0000, 4'b0111});
        assert (!Alike || stored_i[low+:3] inside {'0, '1});
      end
    end
  end

  // The queue may have given up a first part by then, which is at the adder.
  `define ISSUE_QUEUE dut.gen_merging.u_queue
  logic [3:0] count;
  logic begun;
  addition_t line[16];

  assign count = `ISSUE_QUEUE.write_q - `ISSUE_QUEUE.read_q;
  assign begun = dut.add_o && !dut.gen_merging.merges_q;
  assign line[0] = addition;

  for (genvar i = 1; i < 16; i++) begin : gen_queue
    assign line[i] = `ISSUE_QUEUE.gen_luts.entries[`ISSUE_QUEUE.read_q+4'(i-1)];
    always_ff @(posedge clk_i) begin
      if (part_i == First && i <= count) begin
        assert (line[i].offset == (begun ? i % 3 : (i - 1) % 3));
        assert (line[i].offset == '0 || continues(line[i-1], line[i]));
      end
    end
  end

  always_ff @(posedge clk_i) assert (part_i != First || (5'(count) + 5'(begun)) % 3 == 0);
endmodule
