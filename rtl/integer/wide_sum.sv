// The sum of two or more wide terms, modulo 2^Width. Latency: field_pkg::sum_latency(Terms).
//
// The terms are cut into segments, so that no carry chain is much longer than MaxSegmentBits. Each
// segment is summed alone. It then takes in the overflow of the segment below, which leaves carries
// of one bit, and those are resolved by look-ahead.
module wide_sum #(
    parameter int unsigned Width = 1,
    parameter int unsigned Terms = 2
) (
    input  logic             clk_i,
    input  logic [Width-1:0] terms_i[Terms],
    // In fp_reduce, the top bits address a residue table, and so have many loads.
    (* max_fanout = 400 *)
    output logic [Width-1:0] sum_o
);
  localparam int unsigned MaxSegmentBits = 100;
  localparam int unsigned Segments = (Width + MaxSegmentBits - 1) / MaxSegmentBits;
  localparam int unsigned SegmentBits = (Width + Segments - 1) / Segments;
  localparam int unsigned OverflowBits = 2 * field_pkg::tree_latency(Terms);
  typedef logic [SegmentBits-1:0] segment_t;

  logic [OverflowBits-1:0] overflow[Segments+1];
  logic carry[Segments+1]  /*verilator split_var*/;

  assign overflow[0] = '0;
  assign carry[0] = 1'b0;

  for (genvar s = 0; s < Segments; s++) begin : gen_segment
    localparam int unsigned Low = s * SegmentBits;
    localparam int unsigned Bits = s == Segments - 1 ? Width - Low : SegmentBits;

    segment_t terms[Terms], own, below, merged_q;
    logic generate_q, propagate_q;

    for (genvar t = 0; t < Terms; t++) begin : gen_term
      assign terms[t] = segment_t'(terms_i[t][Low+:Bits]);
    end

    adder_tree #(
        .Width(SegmentBits),
        .Terms(Terms)
    ) u_tree (
        .clk_i,
        .terms_i(terms),
        .sum_o  ({overflow[s+1], own})
    );
    assign below = segment_t'(overflow[s]);
    assign carry[s+1] = generate_q || propagate_q && carry[s];

    always_ff @(posedge clk_i) begin
      {generate_q, merged_q} <= {1'b0, own} + {1'b0, below};
      // Whether all bits are set. A carry chain finds that without a tree of LUTs.
      propagate_q <= 1'(({1'b0, own ^ below} + 1'b1) >> SegmentBits);
      sum_o[Low+:Bits] <= Bits'(merged_q + segment_t'(carry[s]));
    end
  end
endmodule
