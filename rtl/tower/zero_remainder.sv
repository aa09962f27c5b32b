// rest_i - quotient_i Divisor, modulo 2^Bits. rest_i comes field_pkg::RestLatency cycles after
// quotient_i. Latency from rest_i: field_pkg::RemainderLatency.
//
// Each digit of the quotient subtracts an entry of a table, from its own place upwards. The highest
// digit comes first, so each row is one digit wider than the last, and the low bits only wait.
module zero_remainder
  import curve_pkg::*;
  import field_pkg::*;
#(
    parameter int unsigned Bits    = QuotientBits,
    parameter weight_t     Divisor = Divisors[0]
) (
    input  logic                    clk_i,
    input  logic [QuotientBits-1:0] quotient_i,
    input  logic [        Bits-1:0] rest_i,
    output logic [        Bits-1:0] remainder_o
);
  localparam int unsigned Rows = RemainderLatency;

  for (genvar r = 0; r < Rows; r++) begin : gen_row
    localparam int unsigned Low = (Rows - 1 - r) * DigitBits;
    localparam int unsigned NewBits = r == 0 ? Bits - Low : DigitBits;

    logic [DigitBits-1:0] digit;
    logic [Bits-Low-1:0] rest, total;

    delay #(
        .Width (DigitBits),
        .Cycles(RestLatency + r)
    ) u_digit (
        .clk_i,
        .data_i(DigitBits'(quotient_i >> Low)),
        .data_o(digit)
    );

    delay #(
        .Width (NewBits),
        .Cycles(r)
    ) u_rest (
        .clk_i,
        .data_i(rest_i[Low+:NewBits]),
        .data_o(rest[NewBits-1:0])
    );

    if (r > 0) begin : gen_above
      assign rest[Bits-Low-1:NewBits] = gen_row[r-1].total;
    end

    table_row #(
        .Bits  (Bits - Low),
        .Weight(-Divisor)
    ) u_row (
        .clk_i,
        .digit_i(digit),
        .total_i(rest),
        .total_o(total)
    );
  end

  assign remainder_o = gen_row[Rows-1].total;
endmodule
