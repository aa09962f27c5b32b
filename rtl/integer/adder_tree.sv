// The exact sum of narrow terms, three to an adder. Latency: field_pkg::tree_latency(Terms).
module adder_tree #(
    parameter  int unsigned Width   = 1,
    parameter  int unsigned Terms   = 2,
    localparam int unsigned SumBits = Width + 2 * field_pkg::tree_latency(Terms)
) (
    input  logic               clk_i,
    input  logic [  Width-1:0] terms_i[Terms],
    output logic [SumBits-1:0] sum_o
);
  localparam int unsigned Groups = (Terms + 2) / 3;
  typedef logic [Width+1:0] group_t;

  group_t group_q[Groups];

  function automatic group_t term(int unsigned index);
    return index < Terms ? group_t'(terms_i[index]) : '0;
  endfunction

  for (genvar g = 0; g < Groups; g++) begin : gen_group
    always_ff @(posedge clk_i) group_q[g] <= term(3 * g) + term(3 * g + 1) + term(3 * g + 2);
  end

  if (Groups == 1) begin : gen_root
    assign sum_o = group_q[0];
  end else begin : gen_rest
    adder_tree #(
        .Width($bits(group_t)),
        .Terms(Groups)
    ) u_rest (
        .clk_i,
        .terms_i(group_q),
        .sum_o
    );
  end
endmodule
