// total_i + digit_i Weight / 2^Shift, rounded to the nearest and modulo 2^Bits. Latency: one cycle.
//
// The multiples of Weight are a table. Each of its bits shares a LUT with that bit of the adder, so
// a row takes one LUT a bit. That depends on how it is written. The row subtracts the negated
// entry, since a mapper may swap the operands of a sum, and then needs the entry a second time for
// the carry chain. And it shifts each column, since an indexed constant becomes a memory with LUTs
// of its own.
module table_row
  import curve_pkg::*;
#(
    parameter int unsigned Bits   = 1,
    parameter weight_t     Weight = 1,
    parameter int unsigned Shift  = 0,
    parameter bit          Signed = 0   // whether the digit is
) (
    input  logic                 clk_i,
    input  logic [DigitBits-1:0] digit_i,
    input  logic [     Bits-1:0] total_i,
    output logic [     Bits-1:0] total_o
);
  localparam int Digits = 2 ** DigitBits;
  typedef logic [Bits-1:0][Digits-1:0] columns_t;

  function automatic columns_t negated_entries();
    for (int address = 0; address < Digits; address++) begin
      int digit = Signed && address >= Digits / 2 ? address - Digits : address;
      weight_t half = weight_t'(1) << Shift >> 1;
      logic [Bits-1:0] negated = -Bits'(weight_t'(digit) * Weight + half >> Shift);
      for (int b = 0; b < Bits; b++) negated_entries[b][address] = negated[b];
    end
  endfunction

  localparam columns_t Columns = negated_entries();

  logic [Bits-1:0] negated_entry;

  for (genvar b = 0; b < Bits; b++) begin : gen_bit
    assign negated_entry[b] = 1'(Columns[b] >> digit_i);
  end

  always_ff @(posedge clk_i) total_o <= total_i - negated_entry;
endmodule
