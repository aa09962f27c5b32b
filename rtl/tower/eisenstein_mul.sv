// The product of a0 + a1 w and b0 + b1 w in three leaves, modulo 2^WideBits.
// Latency: field_pkg::EisensteinLatency.
//
// As w^2 = -1 - w, it is (a0 b0 - a1 b1) + (a0 b0 - (a0 - a1) (b0 - b1)) w.
module eisenstein_mul
  import curve_pkg::*;
#(
    parameter int unsigned Bits = field_pkg::FactorBits  // of a coefficient, with its sign
) (
    input  logic                     clk_i,
    input  logic [1:0][    Bits-1:0] a_i,
    input  logic [1:0][    Bits-1:0] b_i,
    output logic [1:0][WideBits-1:0] product_o
);
  typedef logic signed [Bits:0] gap_t;

  gap_t a_gap_q, b_gap_q;
  logic signed [2*Bits-1:0] own[2], own_q[2];
  // verilator lint_off UNUSEDSIGNAL
  logic signed [2*Bits+1:0] gaps;  // its bits above WideBits are dropped
  // verilator lint_on UNUSEDSIGNAL

  for (genvar k = 0; k < 2; k++) begin : gen_own
    tiled_mul #(.Bits(Bits)) u_own (
        .clk_i,
        .a_i(a_i[k]),
        .b_i(b_i[k]),
        .product_o(own[k])
    );

    always_ff @(posedge clk_i) own_q[k] <= own[k];
  end

  always_ff @(posedge clk_i) begin
    a_gap_q <= gap_t'($signed(a_i[0])) - gap_t'($signed(a_i[1]));
    b_gap_q <= gap_t'($signed(b_i[0])) - gap_t'($signed(b_i[1]));
  end

  tiled_mul #(.Bits(Bits + 1)) u_gaps (
      .clk_i,
      .a_i(a_gap_q),
      .b_i(b_gap_q),
      .product_o(gaps)
  );

  always_ff @(posedge clk_i) begin
    product_o[0] <= WideBits'(own_q[0]) - WideBits'(own_q[1]);
    product_o[1] <= WideBits'(own_q[0]) - WideBits'(gaps);
  end
endmodule
