// Counts the values that are in the buckets or on their way round the adder. None may be left once
// the buckets have been emptied.
//
// A reset drops the values that are on their way, and does not tell the count. So the first emptying
// after a reset may find it unbalanced. Each emptying starts the count afresh.
module value_count #(
    parameter int unsigned Buckets = 16
) (
    input logic clk_i,
    input logic rst_i,

    input logic entered_i,
    input logic added_i,    // two values became one
    input logic taken_i,

    input  logic emptied_i,    // at least two cycles after the last of those
    output logic unbalanced_o  // a cycle later
);
  // Wide enough that no number of values that were left behind wraps round to zero.
  typedef logic [$clog2(Buckets+1)-1:0] count_t;

  logic signed [1:0] change_q;
  // verilator lint_off PROCASSINIT
  count_t count_q = '0;  // like the buckets, it outlives a reset
  // verilator lint_on PROCASSINIT

  always_ff @(posedge clk_i) begin
    change_q <= 2'(entered_i) - 2'(added_i) - 2'(taken_i);
    if (!rst_i) count_q <= emptied_i ? '0 : count_q + count_t'(change_q);
    unbalanced_o <= emptied_i && count_q != '0;
  end
endmodule
