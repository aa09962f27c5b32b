// A block RAM of single bits, with a port that reads and one that writes. The bits start clear, and
// no reset touches them.
module bit_memory #(
    parameter int unsigned AddressBits = 16
) (
    input logic clk_i,

    input  logic [AddressBits-1:0] read_address_i,
    output logic                   bit_o,           // a cycle later, without this cycle's write

    input logic                   write_i,
    input logic [AddressBits-1:0] write_address_i,
    input logic                   bit_i
);
  // verilator lint_off PROCASSINIT
  // The initial value is set when the FPGA is configured, and takes the place of a reset.
  (* ram_style = "block" *) logic bits[2**AddressBits] = '{default: 1'b0};
  // verilator lint_on PROCASSINIT

  always_ff @(posedge clk_i) begin
    bit_o <= bits[read_address_i];
    if (write_i) bits[write_address_i] <= bit_i;
  end
endmodule
