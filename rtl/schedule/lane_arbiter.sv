// Grants the requesting lanes in turn, each for as many cycles as a point has parts. All outputs are
// registers. No lane has two grants without a cycle between them, since its request does not yet
// show the first one.
module lane_arbiter
  import card_pkg::lanes_t;
  import part_pkg::*;
  import protocol_pkg::Lanes;
(
    input logic clk_i,
    input logic rst_i,

    input  logic   g2_i,
    input  logic   enable_i,   // a grant that has begun goes on without it
    input  lanes_t request_i,
    output lanes_t grant_o,
    output logic   granted_o,  // to any lane
    output part_e  part_o
);
  lanes_t last_q, next;
  logic grants, goes_on_q;

  assign grants = !goes_on_q && enable_i && (request_i & ~grant_o) != '0;

  // A lane is next if none of the lanes between the last one served and itself requests.
  for (genvar lane = 0; lane < Lanes; lane++) begin : gen_lanes
    logic reached;

    always_comb begin
      reached = last_q[lane] && !grant_o[lane];
      for (int step = 1; step < Lanes; step++) begin
        reached = last_q[(lane+step)%Lanes] || (reached && !request_i[(lane+step)%Lanes]);
      end
    end
    assign next[lane] = request_i[lane] && reached;
  end

  always_ff @(posedge clk_i) begin
    if (!goes_on_q) grant_o <= enable_i ? next : '0;
    granted_o <= grants || goes_on_q;
    goes_on_q <= g2_i && (grants || goes_on_q && part_o == First);
    part_o <= following(goes_on_q ? part_o : Whole, g2_i);
    if (grants) last_q <= next;
    if (rst_i) begin
      {grant_o, granted_o, goes_on_q} <= '0;
      last_q <= lanes_t'(1);
    end
  end

`ifndef SYNTHESIS
  always_ff @(posedge clk_i) begin
    if (!rst_i) grants_one_lane : assert ($countones(grant_o) == int'(granted_o));
  end
`endif
endmodule
