// `karatsuba` for three limbs, in six products. Latency: mul_pkg::karatsuba_latency(3, Bits).
//
// For each pair of limbs:  ai bj + aj bi = ai bi + aj bj - (ai - aj) (bi - bj)
module karatsuba_three #(
    parameter int unsigned Bits    = 65,
    parameter int unsigned SumBits = 2 * Bits + 1
) (
    input  logic                      clk_i,
    input  logic signed [   Bits-1:0] a_i      [3],
    input  logic signed [   Bits-1:0] b_i      [3],
    output logic        [SumBits-1:0] product_o[5]
);
  typedef logic signed [Bits:0] gap_t;
  typedef logic [SumBits-1:0] sum_t;

  // [i] is of limb i, or of its gap to the next limb, where the first follows the last.
  sum_t own[3], gaps[3];
  sum_t first_q, last_q, first_two_q, last_two_q;

  for (genvar i = 0; i < 3; i++) begin : gen_limb
    gap_t a_gap_q, b_gap_q;
    logic signed [2*Bits-1:0] own_product;
    // verilator lint_off UNUSEDSIGNAL
    logic signed [2*Bits+1:0] gap_product;  // its bits above SumBits are dropped
    // verilator lint_on UNUSEDSIGNAL

    always_ff @(posedge clk_i) begin
      a_gap_q <= gap_t'(a_i[i]) - gap_t'(a_i[(i+1)%3]);
      b_gap_q <= gap_t'(b_i[i]) - gap_t'(b_i[(i+1)%3]);
    end

    tiled_mul #(.Bits(Bits)) u_own (
        .clk_i,
        .a_i(a_i[i]),
        .b_i(b_i[i]),
        .product_o(own_product)
    );

    tiled_mul #(.Bits(Bits + 1)) u_gaps (
        .clk_i,
        .a_i(a_gap_q),
        .b_i(b_gap_q),
        .product_o(gap_product)
    );

    assign own[i]  = sum_t'(own_product);
    assign gaps[i] = sum_t'(gap_product);
  end

  always_ff @(posedge clk_i) begin
    first_q <= own[0];
    first_two_q <= own[0] + own[1];
    last_two_q <= own[1] + own[2];
    last_q <= own[2];

    product_o[0] <= first_q;
    product_o[1] <= first_two_q - gaps[0];
    product_o[2] <= first_two_q + last_q - gaps[2];
    product_o[3] <= last_two_q - gaps[1];
    product_o[4] <= last_q;
  end
endmodule
