// The product of two polynomials whose coefficients are signed limbs. Nothing carries from one
// coefficient to the next, so every addition is short and takes one cycle.
// Latency: mul_pkg::karatsuba_latency(Limbs, Bits).
//
// With the halves a = a0 + a1 H and b = b0 + b1 H:
//
//   a b = (1 + H) (a0 b0 + a1 b1 H) - (a0 - a1) (b0 - b1) H
//
// The second bracket is summed in the cycle that the last product has lost to its subtractions.
// All sums are modulo 2^SumBits, so only the result's coefficients must fit.
module karatsuba
  import mul_pkg::tiled_latency;
#(
    parameter int unsigned Limbs    = 2,   // a power of two, or three times one
    parameter int unsigned Bits     = 50,  // of a limb, with its sign
    parameter int unsigned SumBits  = 2 * Bits + $clog2(Limbs),
    parameter bit          Positive = 0    // no limb is negative, so a difference is no wider
) (
    input  logic                      clk_i,
    input  logic signed [   Bits-1:0] a_i      [Limbs],
    input  logic signed [   Bits-1:0] b_i      [Limbs],
    output logic        [SumBits-1:0] product_o[2*Limbs-1]
);
  typedef logic [SumBits-1:0] sum_t;

  if (Limbs == 1) begin : gen_leaf
    // verilator lint_off UNUSEDSIGNAL
    logic signed [2*Bits-1:0] product;  // its bits above SumBits are dropped
    // verilator lint_on UNUSEDSIGNAL

    tiled_mul #(.Bits(Bits)) u_mul (
        .clk_i,
        .a_i(a_i[0]),
        .b_i(b_i[0]),
        .product_o(product)
    );
    assign product_o[0] = sum_t'(product);
  end else if (Limbs == 3) begin : gen_three
    karatsuba_three #(.Bits(Bits), .SumBits(SumBits)) u_three (.*);
  end else begin : gen_halves
    localparam int Half = Limbs / 2;
    localparam int Each = 2 * Half - 1;  // the coefficients of a product of halves
    localparam int unsigned GapBits = Positive ? Bits : Bits + 1;

    logic signed [Bits-1:0] a0[Half], a1[Half], b0[Half], b1[Half];
    logic signed [GapBits-1:0] a_gap_q[Half], b_gap_q[Half];
    sum_t low[Each], high[Each], gaps[Each], bracket_q[Half+Each];

    for (genvar i = 0; i < Half; i++) begin : gen_limb
      assign a0[i] = a_i[i];
      assign a1[i] = a_i[Half+i];
      assign b0[i] = b_i[i];
      assign b1[i] = b_i[Half+i];

      always_ff @(posedge clk_i) begin
        a_gap_q[i] <= GapBits'(a0[i]) - GapBits'(a1[i]);
        b_gap_q[i] <= GapBits'(b0[i]) - GapBits'(b1[i]);
      end
    end

    karatsuba #(.Limbs(Half), .Bits(Bits), .SumBits(SumBits), .Positive(Positive)) u_low (
        .clk_i,
        .a_i(a0),
        .b_i(b0),
        .product_o(low)
    );

    karatsuba #(.Limbs(Half), .Bits(Bits), .SumBits(SumBits), .Positive(Positive)) u_high (
        .clk_i,
        .a_i(a1),
        .b_i(b1),
        .product_o(high)
    );

    karatsuba #(.Limbs(Half), .Bits(GapBits), .SumBits(SumBits)) u_gaps (
        .clk_i,
        .a_i(a_gap_q),
        .b_i(b_gap_q),
        .product_o(gaps)
    );

    for (genvar k = 0; k < Half + Each; k++) begin : gen_bracket
      if (k < Half) begin : gen_low
        always_ff @(posedge clk_i) bracket_q[k] <= low[k];
      end else if (k < Each) begin : gen_both
        always_ff @(posedge clk_i) bracket_q[k] <= low[k] + high[k-Half];
      end else begin : gen_high
        always_ff @(posedge clk_i) bracket_q[k] <= high[k-Half];
      end
    end

    for (genvar k = 0; k < 2 * Half + Each; k++) begin : gen_product
      if (k < Half) begin : gen_low
        always_ff @(posedge clk_i) product_o[k] <= bracket_q[k];
      end else if (k < Half + Each) begin : gen_middle
        always_ff @(posedge clk_i) product_o[k] <= bracket_q[k] + bracket_q[k-Half] - gaps[k-Half];
      end else begin : gen_high
        always_ff @(posedge clk_i) product_o[k] <= bracket_q[k-Half];
      end
    end
  end

  if (Limbs > 1 && tiled_latency(Bits + 1) != tiled_latency(Bits)) begin : gen_late
    $error("limbs of %0d bits and their differences need leaves of different latency", Bits);
  end
endmodule
