// Delays data by a fixed number of cycles. Nothing is reset.
module delay #(
    parameter int unsigned Width  = 1,
    parameter int unsigned Cycles = 1
) (
    // verilator lint_off UNUSEDSIGNAL
    input  logic             clk_i,   // unused when Cycles is 0
    // verilator lint_on UNUSEDSIGNAL
    input  logic [Width-1:0] data_i,
    output logic [Width-1:0] data_o
);
  // A ring in LUT memory is no larger than shift registers, and moves one word a cycle instead of
  // all of them. Its pointer pays off only on a long, wide line.
  localparam bit Ring = Cycles > 16 && Width >= 8;

  if (Cycles == 0) begin : gen_wire
    assign data_o = data_i;
  end else if (Ring) begin : gen_ring
    localparam int unsigned Slots = Cycles - 1;
    typedef logic [$clog2(Slots)-1:0] slot_t;

    (* ram_style = "distributed" *) logic [Width-1:0] ring_q[Slots];
    // verilator lint_off PROCASSINIT
    (* max_fanout = 256 *) slot_t slot_q = '0;  // any slot will do, so it needs no reset
    // verilator lint_on PROCASSINIT

    always_ff @(posedge clk_i) begin
      data_o <= ring_q[slot_q];
      ring_q[slot_q] <= data_i;
      slot_q <= slot_q == slot_t'(Slots - 1) ? '0 : slot_q + 1'b1;
    end
  end else begin : gen_shift
    logic [Width-1:0] stage_q[Cycles];

    always_ff @(posedge clk_i) begin
      stage_q[0] <= data_i;
      for (int i = 1; i < Cycles; i++) stage_q[i] <= stage_q[i-1];
    end
    assign data_o = stage_q[Cycles-1];
  end
endmodule
