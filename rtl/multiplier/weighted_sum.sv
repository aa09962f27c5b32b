// The sum of each term times its factor, a constant of either sign, modulo 2^Width.
// Latency: Latency, which is at least mul_pkg::weighted_latency of the rows.
//
// Each set bit of a factor is one shifted row, and the rows are summed in a tree, two to an adder.
// Those to add come before those to subtract, so an adder's first operand is never the only
// negative one. If there is no row to add, a row of zero comes first.
module weighted_sum #(
    parameter  int unsigned Width   = 1,
    // A concatenation of ints. Verilator 5.052 misreads a parameter whose type depends on another.
    parameter               Factors = {32'd1, 32'd1},
    parameter  int unsigned Latency = 1,
    localparam int unsigned Terms   = $bits(Factors) / 32
) (
    input  logic             clk_i,
    // verilator lint_off UNUSEDSIGNAL
    input  logic [Width-1:0] terms_i[Terms],  // a factor may be zero, or shift bits away
    // verilator lint_on UNUSEDSIGNAL
    output logic [Width-1:0] sum_o
);
  localparam int FactorBits = 31;

  function automatic int factor(int term);
    return int'(Factors >> 32 * (Terms - 1 - term));
  endfunction

  function automatic bit has_row(int sign, int term, int shift);
    return sign * factor(term) > 0 && (sign * factor(term) >> shift & 1) != 0;
  endfunction

  // The rows of this sign that come before the one for this bit of this term's factor.
  function automatic int rows_before(int sign, int term, int shift);
    int rows = 0;
    for (int n = 0; n < term * FactorBits + shift; n++) begin
      if (has_row(sign, n / FactorBits, n % FactorBits)) rows++;
    end
    return rows;
  endfunction

  localparam bit AllNegative = rows_before(1, Terms, 0) == 0;
  localparam int Added = AllNegative ? 1 : rows_before(1, Terms, 0);
  localparam int Rows = Added + rows_before(-1, Terms, 0);

  logic [Width-1:0] rows[Rows];

  if (AllNegative) begin : gen_zero
    assign rows[0] = '0;
  end

  for (genvar t = 0; t < Terms; t++) begin : gen_term
    localparam int Sign = factor(t) < 0 ? -1 : 1;

    for (genvar shift = 0; Sign * factor(t) >> shift != 0; shift++) begin : gen_shift
      if (has_row(Sign, t, shift)) begin : gen_row
        localparam int Row = (Sign < 0 ? Added : 0) + rows_before(Sign, t, shift);
        assign rows[Row] = terms_i[t] << shift;
      end
    end
  end

  // A node sums the rows from First on, with the sign of that one taken out.
  for (genvar level = 0; level <= Latency; level++) begin : gen_level
    for (genvar n = 0; n << level < Rows; n++) begin : gen_node
      localparam int First = n << level;
      localparam int Second = First + (1 << level) / 2;

      logic [Width-1:0] sum;

      if (level == 0) begin : gen_leaf
        assign sum = rows[n];
      end else if (Second >= Rows) begin : gen_alone
        always_ff @(posedge clk_i) sum <= gen_level[level-1].gen_node[2*n].sum;
      end else begin : gen_pair
        localparam bit SignsDiffer = First < Added && Second >= Added;

        logic [Width-1:0] left, right;

        assign left  = gen_level[level-1].gen_node[2*n].sum;
        assign right = gen_level[level-1].gen_node[2*n+1].sum;
        always_ff @(posedge clk_i) sum <= SignsDiffer ? left - right : left + right;
      end
    end
  end
  assign sum_o = gen_level[Latency].gen_node[0].sum;

  if (Rows > 2 ** Latency) begin : gen_too_many_rows
    $error("%0d rows take more than %0d cycles", Rows, Latency);
  end
endmodule
