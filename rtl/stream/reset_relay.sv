// Registers the kernel's reset in the SLR of its ports, and carries it to the next one.
// It must last 16 cycles, as on an Alveo platform, so that every crossing empties meanwhile.
(* keep_hierarchy = "yes" *)
module reset_relay (
    input  logic clk_i,
    input  logic rst_ni,
    output logic near_rst_o,
    output logic far_rst_o
);
  always_ff @(posedge clk_i) near_rst_o <= !rst_ni;

  slr_crossing u_forth (
      .clk_i,
      .data_i(near_rst_o),
      .data_o(far_rst_o)
  );
endmodule
