// A value congruent to the sum of Factors[t] terms_i[t], for small constants of either sign.
// Latency: field_pkg::LinearLatency.
//
// Each set bit of a factor is one shifted row of a sum. A term is below 2p, so adding 2p for each
// one that is subtracted keeps the result positive.
module fp_linear
  import curve_pkg::*;
  import field_pkg::*;
#(
    localparam int unsigned Terms = 3,
    parameter int Factors[Terms] = '{1, 1, 1}
) (
    input  logic     clk_i,
    input  coord_t   terms_i[Terms],
    output operand_t sum_o
);
  localparam int unsigned FactorBits = OperandBits - CoordBits;

  function automatic int unsigned magnitude(int factor);
    return factor < 0 ? -factor : factor;
  endfunction

  // The rows that come before the one for this bit of this term's factor.
  function automatic int unsigned rows_before(int unsigned term, int unsigned shift);
    int unsigned rows = 1;  // the offset
    for (int unsigned t = 0; t < term; t++) rows += $countones(magnitude(Factors[t]));
    for (int unsigned s = 0; s < shift; s++) rows += magnitude(Factors[term]) >> s & 1;
    return rows;
  endfunction

  // A row to subtract is inverted, which takes one too many away.
  function automatic operand_t offset();
    operand_t total = '0;
    for (int unsigned t = 0; t < Terms; t++) begin
      if (Factors[t] < 0) begin
        for (int n = 0; n < -2 * Factors[t]; n++) total += operand_t'(Modulus);
        total += operand_t'($countones(-Factors[t]));
      end
    end
    return total;
  endfunction

  localparam operand_t Offset = offset();
  localparam int unsigned Rows = rows_before(Terms - 1, FactorBits);

  operand_t rows[Rows], sum;

  for (genvar t = 0; t < Terms; t++) begin : gen_term
    for (genvar shift = 0; shift < FactorBits; shift++) begin : gen_shift
      if ((magnitude(Factors[t]) >> shift & 1) != 0) begin : gen_row
        localparam int unsigned Row = rows_before(t, shift);
        assign rows[Row] = operand_t'(terms_i[t]) << shift ^ {OperandBits{Factors[t] < 0}};
      end
    end
  end
  // Yosys maps y + z + 2z as three carry chains in series. With this row first, no adder gets that.
  assign rows[0] = Offset;

  wide_sum #(
      .Width(OperandBits),
      .Terms(Rows)
  ) u_sum (
      .clk_i,
      .terms_i(rows),
      .sum_o  (sum)
  );

  delay #(
      .Width (OperandBits),
      .Cycles(LinearLatency - sum_latency(Rows))
  ) u_pad (
      .clk_i,
      .data_i(sum),
      .data_o(sum_o)
  );

  if (Rows > LinearRows) begin : gen_too_many_rows
    $error("the factors have more set bits than LinearRows allows");
  end
endmodule
