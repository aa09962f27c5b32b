// Brings any wide value back to a coordinate that stands for the same residue, without a DSP.
// Latency: field_pkg::ReduceLatency.
//
// Four elements stand for 0, and the block subtracts the nearest sum of their multiples. Zero k is
// about 6x or 3x in coefficient k, for the seed x, and at most 2 in the others. Each quotient is
// within 0.61 of the exact one, which leaves coefficients below 0.61 * 6x < 2^64 and half that. The
// generator proves this of the very tables. As the result fits, only its own bits are computed.
module fp_reduce
  import curve_pkg::*;
  import field_pkg::*;
(
    input  logic   clk_i,
    input  wide_t  value_i,
    output coord_t residue_o
);
  logic [QuotientBits-1:0] quotients[Coefficients];

  for (genvar k = 0; k < Coefficients; k++) begin : gen_coefficient
    localparam int unsigned Bits = CoefficientBits[k];

    logic [Bits-1:0] terms[Coefficients+1], rest;

    zero_quotient #(.Zero(k)) u_quotient (
        .clk_i,
        .value_i,
        .quotient_o(quotients[k])
    );

    for (genvar zero = 0; zero < Coefficients; zero++) begin : gen_term
      assign terms[zero] = quotients[zero][Bits-1:0];
    end

    delay #(
        .Width (Bits),
        .Cycles(QuotientLatency)
    ) u_wait (
        .clk_i,
        .data_i(value_i[k][Bits-1:0]),
        .data_o(terms[Coefficients])
    );

    // What the three other zeros have in this coefficient.
    weighted_sum #(
        .Width  (Bits),
        .Factors(RestFactors[k]),
        .Latency(RestLatency)
    ) u_rest (
        .clk_i,
        .terms_i(terms),
        .sum_o  (rest)
    );

    zero_remainder #(
        .Bits   (Bits),
        .Divisor(Divisors[k])
    ) u_remainder (
        .clk_i,
        .quotient_i(quotients[k]),
        .rest_i(rest),
        .remainder_o(residue_o[coefficient_low(k)+:Bits])
    );
  end
endmodule
