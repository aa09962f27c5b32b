// Keeps the pairs of one iteration from each row. Takes up to a row a cycle and gives up to a pair
// a cycle, from the lanes in turn. The three pairs of a point of G2 leave in three cycles in a row.
(* keep_hierarchy = "yes" *)
module point_selection
  import card_pkg::*;
  import part_pkg::*;
  import protocol_pkg::Lanes;
#(
    parameter int unsigned Adder = 0,  // it takes iteration_i + Adder
    parameter bit          HasG2 = 1'b0
) (
    input logic clk_i,
    input logic rst_i,

    input iteration_t iteration_i,

    // Room for a row that begins its way in this cycle. Its entries come a cycle after the rest.
    output logic                    room_o,
    input  logic                    valid_i,
    input  part_e                   part_i,
    input  row_t                    digits_i,
    input  lanes_t                  finite_i,
    input  entry_t                  entries_i [Lanes],
    output logic   [Lanes-1:0][1:0] selected_o,         // with the entries

    input  logic  room_i,     // for a whole point
    output logic  granted_o,  // a cycle after room_i
    output logic  valid_o,    // GrantLatency cycles after room_i
    output pair_t pair_o,

    output logic busy_o
);
  typedef logic [$clog2(Lanes)-1:0] lane_t;

  logic [$bits(iteration_t):0] iteration_q;  // it must not wrap round to one that exists
  row_t digits_q;
  lanes_t has_room, filled, grant;
  pair_t pairs[Lanes];
  lane_t turn;
  (* max_fanout = 256 *) lane_t turn_q;
  logic granted_q, g2_q;
  part_e part_q, granted_part;

  for (genvar lane = 0; lane < Lanes; lane++) begin : gen_lanes
    for (genvar half = 0; half < 2; half++) begin : gen_halves
      (* keep = "true" *) logic own;  // apart, so that the late finite_i has only one LUT to pass

      assign own = digits_i[lane][half].nonzero
          && {1'b0, digits_i[lane][half].iteration} == iteration_q;
      always_ff @(posedge clk_i) selected_o[lane][half] <= valid_i && finite_i[lane] && own;
    end

    lane_queue u_queue (
        .clk_i,
        .rst_i,
        .room_o        (has_room[lane]),
        .selected_i    (selected_o[lane]),
        .digits_i      (digits_q[lane]),
        .entry_i       (entries_i[lane]),
        .pushed_part_i (HasG2 ? part_q : Whole),
        .filled_o      (filled[lane]),
        .grant_i       (grant[lane]),
        .granted_part_i(HasG2 ? granted_part : Whole),
        .pair_o        (pairs[lane])
    );
  end

  lane_arbiter u_arbiter (
      .clk_i,
      .rst_i,
      .g2_i     (HasG2 && g2_q),
      .enable_i (room_i),
      .request_i(filled),
      .grant_o  (grant),
      .granted_o,
      .part_o   (granted_part)
  );

  always_comb begin
    turn = '0;
    for (int lane = 0; lane < Lanes; lane++) turn |= grant[lane] ? lane_t'(lane) : '0;
  end

  always_ff @(posedge clk_i) begin
    iteration_q <= iteration_i + $bits(iteration_q)'(Adder);
    digits_q <= digits_i;
    part_q <= part_i;
    if (valid_i) g2_q <= part_i != Whole;
    room_o <= &has_room;
    busy_o <= filled != '0;
    turn_q <= turn;
    granted_q <= granted_o;
    valid_o <= granted_q;
    pair_o <= pairs[turn_q];
  end
endmodule
