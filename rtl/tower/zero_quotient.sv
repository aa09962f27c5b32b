// How many times one of the four zeros goes into a wide value, modulo 2^QuotientBits.
// Latency: field_pkg::QuotientLatency.
//
// The exact quotient is linear in the value's coefficients, so each of their high digits adds an
// entry of a table. The sum has GuardBits below its units, and starts at a half so that it rounds.
// The narrowest tables come first, and the sum grows with them.
module zero_quotient
  import curve_pkg::*;
  import field_pkg::*;
#(
    parameter int unsigned Zero = 0
) (
    input  logic                    clk_i,
    // verilator lint_off UNUSEDSIGNAL
    input  wide_t                   value_i,    // the low bits cannot move the quotient
    // verilator lint_on UNUSEDSIGNAL
    output logic [QuotientBits-1:0] quotient_o
);
  localparam int unsigned Rows = FirstQuotientRow[Zero+1] - FirstQuotientRow[Zero];
  typedef logic signed [GuardBits+QuotientBits-1:0] total_t;

  total_t totals[Rows+1];

  assign totals[0] = total_t'(1) << GuardBits - 1;

  for (genvar r = 0; r < Rows; r++) begin : gen_row
    localparam quotient_row_t Row = QuotientRows[FirstQuotientRow[Zero]+r];

    logic [DigitBits-1:0] digit;
    logic signed [Row.bits-1:0] total;

    delay #(
        .Width (DigitBits),
        .Cycles(QuotientLatency - Rows + r)
    ) u_wait (
        .clk_i,
        .data_i(value_i[Row.source][Row.low+:DigitBits]),
        .data_o(digit)
    );

    table_row #(
        .Bits  (Row.bits),
        .Weight(Row.weight),
        .Shift (WeightShift),
        .Signed(Row.low + DigitBits == WideBits)
    ) u_row (
        .clk_i,
        .digit_i(digit),
        .total_i(totals[r][Row.bits-1:0]),
        .total_o(total)
    );
    assign totals[r+1] = total_t'(total);
  end

  assign quotient_o = totals[Rows][GuardBits+:QuotientBits];
endmodule
