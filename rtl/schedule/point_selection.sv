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

    // Between jobs. A flipped bit may leave a part of a point in a queue, which no later job may get.
    input logic       clear_i,
    input iteration_t iteration_i,

    // Room for a row that begins its way in this cycle. Its entries come a cycle after the rest.
    output logic                    room_o,
    input  logic                    valid_i,
    input  part_e                   part_i,
    input  row_t                    digits_i,
    input  lanes_t                  finite_i,
    input  entry_t                  entries_i [Lanes],
    output logic   [Lanes-1:0][1:0] selected_o,         // a cycle after the entries

    input  logic  room_i,     // for a whole point
    output logic  granted_o,  // a cycle after room_i
    output logic  valid_o,    // GrantLatency cycles after room_i
    output pair_t pair_o,

    output logic busy_o,
    output logic bad_digit_o  // for a cycle: a digit had the wrong parity, or the wrong pair left
);
  typedef logic [$clog2(Lanes)-1:0] lane_t;

  logic [$bits(iteration_t):0] iteration_q;  // it must not wrap round to one that exists
  row_t digits_q;
  lanes_t finite_q, has_room, filled, grant, bad_half;
  pair_t pairs[Lanes];
  lane_t turn;
  (* max_fanout = 256 *) lane_t turn_q;
  logic [2**$bits(lane_t)-1:0] grant_q;  // a bit for each value of turn_q
  logic valid_q, bad_parity, granted_q, g2_q;
  part_e part_q, granted_part;

  function automatic logic is_own(iteration_t iteration, logic nonzero);
    return nonzero && {1'b0, iteration} == iteration_q;
  endfunction

  for (genvar lane = 0; lane < Lanes; lane++) begin : gen_lanes
    logic [1:0] selected_q;

    for (genvar half = 0; half < 2; half++) begin : gen_halves
      (* keep = "true" *) logic own;  // apart, so that the late finite_i has only one LUT to pass

      always_comb own = is_own(digits_i[lane][half].iteration, digits_i[lane][half].nonzero);

      // selected_o is worked out again, from the digits that are checked. Whoever counts it then
      // notices a flip in selected_q.
      always_ff @(posedge clk_i) begin
        selected_q[half] <= valid_i && finite_i[lane] && own;
        selected_o[lane][half] <= valid_q && finite_q[lane]
            && is_own(digits_q[lane][half].iteration, digits_q[lane][half].nonzero);
      end
    end

    lane_queue u_queue (
        .clk_i,
        .rst_i         (rst_i || clear_i),
        .room_o        (has_room[lane]),
        .selected_i    (selected_q),
        .digits_i      (digits_q[lane]),
        .entry_i       (entries_i[lane]),
        .pushed_part_i (HasG2 ? part_q : Whole),
        .filled_o      (filled[lane]),
        .grant_i       (grant[lane]),
        .granted_part_i(HasG2 ? granted_part : Whole),
        .pair_o        (pairs[lane]),
        .bad_half_o    (bad_half[lane])
    );
  end

  digit_check u_check (
      .clk_i,
      .valid_i (valid_q),
      .digits_i(digits_q),
      .bad_o   (bad_parity)
  );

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
    {valid_q, finite_q, digits_q} <= {valid_i, finite_i, digits_i};
    part_q <= part_i;
    if (valid_i) g2_q <= part_i != Whole;
    room_o <= &has_room;
    busy_o <= filled != '0;
    turn_q <= turn;
    grant_q <= $bits(grant_q)'(grant);
    granted_q <= granted_o;
    valid_o <= granted_q;
    pair_o <= pairs[turn_q];
    // Another lane's pair has the right parity too, so only the grant shows a flip in turn_q.
    bad_digit_o <= bad_parity || bad_half != '0 || granted_q && !grant_q[turn_q];
  end
endmodule
