// The table of (address Weight) mod p, for a Weight below p. Latency: one cycle.
module residue_rom
  import curve_pkg::*;
#(
    parameter int unsigned AddressBits = RomBits,
    parameter coord_t      Weight      = RomWeights[0]
) (
    input  logic                   clk_i,
    input  logic [AddressBits-1:0] address_i,
    output coord_t                 residue_o
);
  typedef coord_t table_t[2**AddressBits];

  // Vivado may drop an initial block that computes, and only warn. It must evaluate a constant.
  function automatic table_t multiples();
    coord_t residue = '0;
    for (int i = 0; i < 2 ** AddressBits; i++) begin
      multiples[i] = residue;
      residue = residue < Modulus - Weight ? residue + Weight : residue - (Modulus - Weight);
    end
  endfunction

  localparam table_t Multiples = multiples();

  (* rom_style = "distributed" *) table_t residues = Multiples;

  always_ff @(posedge clk_i) residue_o <= residues[address_i];
endmodule
