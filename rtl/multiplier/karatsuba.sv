// The product of two polynomials whose coefficients are signed limbs. Nothing carries from one
// coefficient to the next, so every addition is short and takes one cycle.
// Latency: field_pkg::TiledLatency + 2 log2(Limbs).
//
// With the halves a = a0 + a1 H and b = b0 + b1 H:
//
//   a b = (1 + H) (a0 b0 + a1 b1 H) - (a0 - a1) (b0 - b1) H
//
// The first part is summed in the cycle that the second has lost to its subtractions.
module karatsuba
  import field_pkg::*;
#(
    parameter int unsigned Limbs    = 2,   // a power of two
    parameter int unsigned Bits     = 50,  // of a limb, with its sign
    parameter bit          Positive = 0    // no limb is negative, so a difference is no wider
) (
    input  logic                   clk_i,
    input  logic signed [Bits-1:0] a_i      [Limbs],
    input  logic signed [Bits-1:0] b_i      [Limbs],
    output coefficient_t           product_o[2*Limbs-1]
);
  if (Limbs == 1) begin : gen_leaf
    tiled_mul #(.Bits(Bits)) u_mul (
        .clk_i,
        .a_i(a_i[0]),
        .b_i(b_i[0]),
        .product_o(product_o[0])
    );
  end else begin : gen_split
    localparam int Half = Limbs / 2;
    localparam int unsigned GapBits = Positive ? Bits : Bits + 1;

    logic signed [Bits-1:0] a0[Half], a1[Half], b0[Half], b1[Half];
    logic signed [GapBits-1:0] a_gap_q[Half], b_gap_q[Half];
    coefficient_t low[Limbs-1], high[Limbs-1], gaps[Limbs-1];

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

    karatsuba #(.Limbs(Half), .Bits(Bits), .Positive(Positive)) u_low (
        .clk_i,
        .a_i(a0),
        .b_i(b0),
        .product_o(low)
    );

    karatsuba #(.Limbs(Half), .Bits(Bits), .Positive(Positive)) u_high (
        .clk_i,
        .a_i(a1),
        .b_i(b1),
        .product_o(high)
    );

    karatsuba #(.Limbs(Half), .Bits(GapBits), .Positive(0)) u_gaps (
        .clk_i,
        .a_i(a_gap_q),
        .b_i(b_gap_q),
        .product_o(gaps)
    );

    for (genvar k = 0; k < 2 * Limbs - 1; k++) begin : gen_coefficient
      // Coefficient k of a half's product times H^n is its own coefficient k - n Half, if any.
      localparam int Once = k - Half, Twice = k - 2 * Half, Last = Limbs - 2;

      coefficient_t outer, inner_low, inner_high, inner_gaps, first_q;

      if (k <= Last) begin : gen_low
        assign outer = low[k];
      end else if (Twice >= 0) begin : gen_high
        assign outer = high[Twice];
      end else begin : gen_between
        assign outer = '0;
      end

      if (Once >= 0 && Once <= Last) begin : gen_middle
        assign inner_low  = low[Once];
        assign inner_high = high[Once];
        assign inner_gaps = gaps[Once];
      end else begin : gen_edge
        assign {inner_low, inner_high, inner_gaps} = '0;
      end

      always_ff @(posedge clk_i) begin
        first_q <= outer + inner_low + inner_high;
        product_o[k] <= first_q - inner_gaps;
      end
    end
  end
endmodule
