// The fast twin of rtl/curve/ec_adder.sv: the same bits in the same cycle.
module ec_adder
  import curve_pkg::*;
(
    input  logic   clk_i,
    input  point_t a_i,
    input  point_t b_i,
    output point_t sum_o
);
  typedef bit [$bits(point_t)-1:0] bits_t;

  import "DPI-C" function void twin_add(input bits_t a, b, output bits_t sum);

  point_t sum_q;

  always_ff @(posedge clk_i) begin
    bits_t sum;
    twin_add(a_i, b_i, sum);
    sum_q <= sum;
  end

  delay #(
      .Width ($bits(point_t)),
      .Cycles(ec_pkg::AdderLatency - 1)
  ) u_wait (
      .clk_i,
      .data_i(sum_q),
      .data_o(sum_o)
  );
endmodule
