// A queue of Depth - 1 entries, for data of any width. Its data paths have no enable: the free slot
// is written in every cycle, and the head is read in every cycle. Only the pointers fan out.
//
// data_o shows the head of the cycle before, so an entry appears there a cycle after its pop.
// If room_o is high in cycle t, every push up to cycle t + Lag fits. A push cannot be refused.
module fifo #(
    parameter type         T     = logic [7:0],
    parameter int unsigned Depth = 4,            // a power of two
    parameter int unsigned Lag   = 0
) (
    input logic clk_i,
    input logic rst_i,

    output logic room_o,
    input  logic push_i,
    input  T     data_i,

    output logic filled_o,
    input  logic pop_i,     // only while filled_o
    output T     data_o
);
  (* max_fanout = 256 *) logic [$clog2(Depth)-1:0] write_q, read_q;

  // Vivado might otherwise put a shallow queue into block RAM, whose output is slower.
  if (Depth <= 64) begin : gen_luts
    (* ram_style = "distributed" *) logic [$bits(T)-1:0] entries[Depth];

    always_ff @(posedge clk_i) data_o <= entries[read_q];
    always_ff @(posedge clk_i) entries[write_q] <= data_i;
  end else begin : gen_blocks
    (* ram_style = "block" *) logic [$bits(T)-1:0] entries[Depth];

    always_ff @(posedge clk_i) data_o <= entries[read_q];
    always_ff @(posedge clk_i) entries[write_q] <= data_i;
  end

  always_ff @(posedge clk_i) begin
    if (push_i) write_q <= write_q + 1'b1;
    if (pop_i) read_q <= read_q + 1'b1;
    if (rst_i) {write_q, read_q} <= '0;
  end

  // Its assertions hold the queue's users to the rules above.
  occupancy #(
      .Capacity(Depth - 1),
      .Lag     (Lag)
  ) u_occupancy (
      .clk_i,
      .rst_i,
      .enter_i(push_i),
      .leave_i(pop_i),
      .any_o  (filled_o),
      .room_o
  );
endmodule
