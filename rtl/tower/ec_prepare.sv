// Makes an entry of the table ready for the adder: x is multiplied by its group's cube root of one
// if endo_i, and y is negated if negate_i. Both act on each part of a G2 point alone. One entry a
// cycle, with a latency of ec_pkg::PrepareLatency.
//
//   w (c0 + c1 w) = -c1 + (c0 - c1) w,      w^2 (c0 + c1 w) = (c1 - c0) - c0 w
//
// The host keeps c0, c1 and c0 - c1 within 3.53 times the seed, or about half that in the
// coefficients of v, so every result fits.
(* keep_hierarchy = "yes" *)
module ec_prepare
  import curve_pkg::*;
  import field_pkg::*;
#(
    parameter bit HasG2 = 0
) (
    input  logic                               clk_i,
    input  logic                               g2_i,      // ignored without HasG2
    input  logic [protocol_pkg::EntryBits-1:0] point_i,
    input  logic                               endo_i,
    input  logic                               negate_i,
    output affine_t                            point_o,
    // Of endo_i, negate_i and with HasG2 g2_i, read from the registers that applied them.
    output logic                               parity_o
);
  typedef struct packed {
    logic signed [TableBits[3]-1:0] b1;
    logic signed [TableBits[2]-1:0] b0;
    logic signed [TableBits[1]-1:0] a1;
    logic signed [TableBits[0]-1:0] a0;
  } stored_t;

  function automatic element_t widened(stored_t stored);
    widened.a0 = $bits(widened.a0)'(stored.a0);
    widened.a1 = $bits(widened.a1)'(stored.a1);
    widened.b0 = $bits(widened.b0)'(stored.b0);
    widened.b1 = $bits(widened.b1)'(stored.b1);
  endfunction

  stored_t x_q, y_q;
  coord_t x, y;
  (* max_fanout = 256 *) logic [1:0] power_q;
  (* max_fanout = 256 *) logic negate_q;
  logic g2_q;

  always_ff @(posedge clk_i) begin
    {y_q, x_q} <= point_i;
    power_q <= !endo_i ? 2'd0 : HasG2 && g2_i ? 2'(G2Power) : 2'(G1Power);
    negate_q <= negate_i;
    g2_q <= HasG2 && g2_i;
    parity_o <= ^{g2_q, power_q, negate_q};  // either cube root's power has one bit set
  end

  assign x = widened(x_q);
  assign y = widened(y_q);

  for (genvar k = 0; k < Coefficients; k++) begin : gen_coefficient
    localparam int unsigned Bits = CoefficientBits[k];
    localparam int unsigned Low = coefficient_low(k);

    // In the basis 1, w, w^2, a power of w only rotates (c0, c1, 0). Subtracting what it brings to
    // w^2 from the other two then goes back to the basis 1, w.
    logic [Bits-1:0] c0, c1, rotated, at_w_squared;

    assign {c1, c0} = x[coefficient_low(k-k%2)+:2*Bits];
    assign rotated = power_q == 2'(k % 2) ? c0 : power_q == 2'((k % 2 + 2) % 3) ? c1 : '0;
    assign at_w_squared = power_q == 2'd2 ? c0 : power_q == 2'd1 ? c1 : '0;

    always_ff @(posedge clk_i) begin
      point_o.x[Low+:Bits] <= rotated - at_w_squared;
      point_o.y[Low+:Bits] <= (y[Low+:Bits] ^ {Bits{negate_q}}) + Bits'(negate_q);
    end
  end
endmodule
