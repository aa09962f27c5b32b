// What always holds of the four slots of `dut.u_scheduler`, for the proofs to build on.
`define SCHEDULER dut.u_scheduler
module scheduler_slots #(
    parameter bit Counts = 1'b0  // a value that has arrived first counts its tickets
) (
    input  logic       clk_i,
    output logic [3:0] held_o,    // from its arrival until it is issued
    output logic [3:0] counted_o  // held, and its ticket is known
);
  logic [bucket_pkg::TicketLatency-1:0][3:0] counting_q;
  logic [3:0] used;  // from its pop until it is chosen
  logic [3:0] arriving, counting;

  assign arriving = 4'(`SCHEDULER.accepted_q) << `SCHEDULER.arriving_slot_q;
  assign counting = Counts ? counting_q[0] | counting_q[1] : '0;
  assign held_o = used & ~arriving | 4'(`SCHEDULER.leaves_q) << `SCHEDULER.leaving_slot_q;
  assign counted_o = held_o & ~counting;

  always_ff @(posedge clk_i) counting_q <= {counting_q[0], arriving};

  for (genvar i = 0; i < 2; i++) begin : gen_fifos
    logic [1:0] count;

    assign count = `SCHEDULER.gen_fifos[i].used_q;
    assign used[2*i+:2] = `SCHEDULER.read_q[i] ? {count[0], count[1]} : count;

    always_ff @(posedge clk_i) begin
      assert (count != 2'b10 && `SCHEDULER.write_q[i] == (`SCHEDULER.read_q[i] ^ (^count)));
      assert (`SCHEDULER.gen_fifos[i].queued_q == 2'((used & ~arriving & ~counting) >> 2 * i));
    end
  end
endmodule
