// Follows a value's part through a pipeline: parts_o[n] is part_i as it was n cycles ago.
module part_history
  import part_pkg::*;
#(
    parameter int unsigned Length = 2
) (
    input  logic  clk_i,
    input  part_e part_i,
    output part_e parts_o[Length]
);
  assign parts_o[0] = part_i;

  for (genvar n = 1; n < Length; n++) begin : gen_stage
    part_e part_q;

    always_ff @(posedge clk_i) part_q <= parts_o[n-1];
    assign parts_o[n] = part_q;
  end
endmodule
