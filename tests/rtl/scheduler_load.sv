// Offers the scheduler a uniform bucket index in every cycle, and counts what it issues. It waits
// for as long as the card's loop takes.
module scheduler_load #(
    parameter int unsigned Fifos = 2
) (
    input  logic        clk_i,
    input  logic        rst_i,
    output logic [31:0] issued_o,
    output logic [31:0] stalled_o
);
  import bucket_pkg::*;
  import card_pkg::EngineLatency;

  logic [63:0] random_q;
  logic pop, issued, stalled;

  collision_scheduler #(
      .Width(1),
      .Wait (loop_latency(bank_stages(2 ** 16, EngineLatency, 1'b0), EngineLatency)),
      .Fifos(Fifos)
  ) u_scheduler (
      .clk_i,
      .rst_i,
      .part_i          (part_pkg::Whole),
      .filled_i        (1'b1),
      .pop_o           (pop),
      .bucket_i        (random_q[63:48]),
      .value_i         (1'b0),
      .enable_i        (1'b1),
      .claimed_i       (1'b0),
      .claimed_bucket_i('0),
      .valid_o         (issued),
      .bucket_o        (),
      .value_o         (),
      .stalled_o       (stalled)
  );

  always_ff @(posedge clk_i) begin
    // The top bits of Knuth's 64-bit linear congruential generator.
    if (pop) random_q <= random_q * 64'd6364136223846793005 + 64'd1442695040888963407;
    issued_o  <= issued_o + 32'(issued);
    stalled_o <= stalled_o + 32'(stalled);
    if (rst_i) {random_q, issued_o, stalled_o} <= '0;
  end
endmodule
