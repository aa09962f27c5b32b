// The sum, modulo 2^Width, of all terms of all cycles since the last clear_i.
//
// The terms are added along a chain of registers without being aligned, as their order does not
// matter. The sum is complete Terms + 1 cycles after the last term that is not zero.
module running_sum #(
    parameter int unsigned Width = 8,
    parameter int unsigned Terms = 2
) (
    input  logic             clk_i,
    input  logic             clear_i,
    input  logic [Width-1:0] terms_i[Terms],
    output logic [Width-1:0] sum_o
);
  logic [Width-1:0] partial_q[Terms];

  always_ff @(posedge clk_i) begin
    partial_q[0] <= terms_i[0];
    for (int i = 1; i < Terms; i++) partial_q[i] <= partial_q[i-1] + terms_i[i];
    sum_o <= sum_o + partial_q[Terms-1];
    if (clear_i) begin
      partial_q <= '{default: '0};
      sum_o <= '0;
    end
  end
endmodule
