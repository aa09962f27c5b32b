// The full product of two unsigned numbers. Latency: field_pkg::MulLatency.
//
// The limbs are multiplied as polynomials. A coefficient is a little over two limbs wide, so the
// product is the sum of three rows: the coefficients' low limbs, their second limbs, and the rest.
module wide_mul
  import curve_pkg::*;
  import field_pkg::*;
(
    input  logic                 clk_i,
    input  logic [  MulBits-1:0] a_i,
    input  logic [  MulBits-1:0] b_i,
    output logic [2*MulBits-1:0] product_o
);
  localparam int unsigned Coefficients = 2 * MulLimbs - 1;
  localparam int unsigned Rows = 3;
  localparam int unsigned CoefficientBits = 2 * MulLimbBits + $clog2(MulLimbs);
  typedef logic [MulLimbBits-1:0] limb_t;

  logic signed [MulLimbBits:0] a_q[MulLimbs], b_q[MulLimbs];
  logic [CoefficientBits-1:0] coefficients[Coefficients];
  logic [2*MulBits-1:0] rows[Rows];

  // The operands may come from far across the die.
  for (genvar i = 0; i < MulLimbs; i++) begin : gen_limb
    always_ff @(posedge clk_i) begin
      a_q[i] <= {1'b0, a_i[i*MulLimbBits+:MulLimbBits]};
      b_q[i] <= {1'b0, b_i[i*MulLimbBits+:MulLimbBits]};
    end
  end

  karatsuba #(
      .Limbs(MulLimbs),
      .Bits(MulLimbBits + 1),
      .SumBits(CoefficientBits),
      .Positive(1)
  ) u_karatsuba (
      .clk_i,
      .a_i(a_q),
      .b_i(b_q),
      .product_o(coefficients)
  );

  for (genvar row = 0; row < Rows; row++) begin : gen_row
    for (genvar i = 0; i < 2 * MulLimbs; i++) begin : gen_limb
      if (i >= row && i - row < Coefficients) begin : gen_piece
        assign rows[row][i*MulLimbBits+:MulLimbBits] =
            limb_t'(coefficients[i-row] >> row * MulLimbBits);
      end else begin : gen_zero
        assign rows[row][i*MulLimbBits+:MulLimbBits] = '0;
      end
    end
  end

  wide_sum #(
      .Width(2 * MulBits),
      .Terms(Rows)
  ) u_sum (
      .clk_i,
      .terms_i(rows),
      .sum_o  (product_o)
  );
endmodule
