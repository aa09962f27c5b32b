// Carries data into the next SLR, with a register on either side of the boundary.
(* keep_hierarchy = "yes" *)
module slr_crossing #(
    parameter int unsigned Width = 1
) (
    input  logic             clk_i,
    input  logic [Width-1:0] data_i,
    output logic [Width-1:0] data_o
);
  // The attributes keep the pair out of a shift register, and ask for the boundary's own flip-flops.
  (* keep = "true", shreg_extract = "no", user_sll_reg = "true" *)
  logic [Width-1:0] send_q, receive_q;

  always_ff @(posedge clk_i) begin
    send_q <= data_i;
    receive_q <= send_q;
  end
  assign data_o = receive_q;
endmodule
