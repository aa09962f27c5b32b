// Divides a polynomial's value by 2^Shift modulo p, and so shortens its coefficients c.
// Latency: field_pkg::divide_latency(Shift).
//
// Two changes keep the value. A coefficient may give some t to the one below, where it counts X
// times. And m E may be subtracted, if the top coefficient takes in t[5] = -m for E's last term:
//
//   quotient[i] = (c[i] + t[i] X - t[i-1] - m E[i]) / 2^Shift,      with t[-1] = 0
//
// m and t are the signed numbers of Shift bits that make all six divisions exact. Below bit
// SeedShift, t X is only t moved up a column, so they can be found a column at a time.
//
// As |m| and |t| are at most 2^(Shift-1), |quotient| < |c| / 2^Shift + X / 2 + 2. The caller
// chooses OutBits to hold that.
module poly_divide
  import curve_pkg::*;
  import field_pkg::*;
#(
    parameter int unsigned InBits  = WideBits,
    parameter int unsigned Shift   = SeedShift,  // whole columns, and at most SeedShift
    parameter int unsigned OutBits = InBits - Shift + 1
) (
    input  logic                                 clk_i,
    input  logic [Coefficients-1:0][ InBits-1:0] dividend_i,
    output logic [Coefficients-1:0][OutBits-1:0] quotient_o
);
  localparam int unsigned Columns = Shift / ColumnBits;
  localparam int unsigned Top = Coefficients - 1;

  // A column of c and one of t, at most two of m, and a carry of a few units.
  typedef logic signed [ColumnBits+3:0] sum_t;

  // passed[s][i] is what the columns below s add to column s of coefficient i. digits[s][i] is
  // column s of t[i], or of m for the top coefficient.
  sum_t passed[Columns+1][Coefficients];
  sum_t digits[Columns][Coefficients];

  assign passed[0] = '{default: '0};

  for (genvar s = 0; s < Columns; s++) begin : gen_column
    // The last column carries the sign. Read as negative, it leaves one more to carry.
    localparam bit Signed = s == Columns - 1;

    function automatic sum_t digit(logic [ColumnBits-1:0] bits);
      return Signed ? sum_t'($signed(bits)) : sum_t'(bits);
    endfunction

    sum_t sum_q[Coefficients];

    for (genvar i = 0; i < Coefficients; i++) begin : gen_coefficient
      logic [ColumnBits-1:0] column;
      sum_t rest, carry;

      delay #(
          .Width (ColumnBits),
          .Cycles(2 * s)
      ) u_wait (
          .clk_i,
          .data_i(dividend_i[i][s*ColumnBits+:ColumnBits]),
          .data_o(column)
      );

      always_ff @(posedge clk_i) sum_q[i] <= sum_t'(column) + passed[s][i];

      // The lowest coefficient's column is m's. The others subtract m E, and give the rest away.
      weighted_sum #(
          .Width  ($bits(sum_t)),
          .Factors({32'd1, i == 0 ? 32'd0 : -E[i]})
      ) u_rest (
          .clk_i,
          .terms_i('{sum_q[i], digit(sum_q[0][ColumnBits-1:0])}),
          .sum_o  (rest)
      );

      assign digits[s][i==0?Top : i-1] = digit(rest[ColumnBits-1:0]);
      assign carry = (rest >>> ColumnBits) + sum_t'(Signed && rest[ColumnBits-1]);
      assign passed[s+1][i] = i == Top ? carry - digits[s][i] : carry + digits[s][i];
    end
  end

  // What is left of t X is SeedTop t 2^SeedShift, which lies wholly above the bits that cancel.
  // SeedTop = 1 + (2^InnerShift - 1) (2^OuterShift - 1) 2^LowShift, so that takes three additions.
  for (genvar i = 0; i < Coefficients; i++) begin : gen_quotient
    typedef logic signed [CoefficientBits-1:0] addend_t;  // below X / 2 + 2
    typedef logic signed [Shift+InnerShift-1:0] inner_t;
    localparam int Sign = i == Top ? -1 : 1;

    logic signed [Shift-1:0] t, t_q;
    inner_t inner_q;
    logic signed [InBits-Shift-1:0] upper;
    addend_t inner, addend;
    sum_t late_passed;

    for (genvar s = 0; s < Columns; s++) begin : gen_digit
      delay #(
          .Width (ColumnBits),
          .Cycles(2 * (Columns - s) - 1)
      ) u_wait (
          .clk_i,
          .data_i(digits[s][i][ColumnBits-1:0]),
          .data_o(t[s*ColumnBits+:ColumnBits])
      );
    end

    always_ff @(posedge clk_i) begin
      t_q <= t;
      inner_q <= (inner_t'(t) << InnerShift) - inner_t'(t);
    end

    assign inner = addend_t'(inner_q) << LowShift + SeedShift - Shift;

    delay #(
        .Width ($bits(sum_t)),
        .Cycles(2)
    ) u_passed (
        .clk_i,
        .data_i(passed[Columns][i]),
        .data_o(late_passed)
    );

    weighted_sum #(
        .Width  ($bits(addend_t)),
        .Factors({Sign << OuterShift, -Sign, Sign, 32'd1}),
        .Latency(SeedLatency - 1)
    ) u_addend (
        .clk_i,
        .terms_i('{inner, inner, addend_t'(t_q) << SeedShift - Shift, addend_t'(late_passed)}),
        .sum_o  (addend)
    );

    delay #(
        .Width ($bits(upper)),
        .Cycles(divide_latency(Shift) - 1)
    ) u_wait (
        .clk_i,
        .data_i(dividend_i[i][InBits-1:Shift]),
        .data_o(upper)
    );

    always_ff @(posedge clk_i) quotient_o[i] <= OutBits'(upper) + OutBits'(addend);
  end
endmodule
