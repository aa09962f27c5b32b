// The fast twin of rtl/curve/ec_adder.sv: the same bits in the same cycle. A part of G2 that comes
// without the other two gives meaningless bits in both, but not the same ones.
module ec_adder
  import curve_pkg::*;
  import part_pkg::*;
#(
    parameter bit HasG2 = 0
) (
    input  logic   clk_i,
    input  part_e  part_i,
    input  point_t a_i,
    input  point_t b_i,
    output point_t sum_o
);
  localparam int unsigned Parts = protocol_pkg::G2Parts;
  typedef bit [$bits(point_t)-1:0] bits_t;

  import "DPI-C" function void twin_add(input bits_t a, b, output bits_t sum);

  // An idle adder is mostly asked the same again. All these start at zero, and 0 and 0 give 0.
  bits_t a_q, b_q, whole_q;
  point_t late_whole, sum;

  always_ff @(posedge clk_i) begin
    if ((!HasG2 || part_i == Whole) && (a_i != a_q || b_i != b_q)) begin
      bits_t whole;
      twin_add(a_i, b_i, whole);
      a_q <= a_i;
      b_q <= b_i;
      whole_q <= whole;
    end
  end

  delay #(
      .Width ($bits(point_t)),
      .Cycles(Parts - 1)
  ) u_whole (
      .clk_i,
      .data_i(whole_q),
      .data_o(late_whole)
  );

  if (HasG2) begin : gen_g2
    import "DPI-C" function void twin_add_g2(
      input  bits_t a0, a1, a2, b0, b1, b2,
      output bits_t sum0, sum1, sum2
    );

    part_e parts_q[Parts];
    bits_t a0_q, a1_q, a2_q, b0_q, b1_q, b2_q, sum0_q, sum1_q, sum2_q;
    bit changed_q;

    always_ff @(posedge clk_i) begin
      parts_q <= '{part_i, parts_q[0], parts_q[1]};
      if (part_i == First && (a_i != a0_q || b_i != b0_q)) begin
        a0_q <= a_i;
        b0_q <= b_i;
        changed_q <= 1'b1;
      end else if (part_i == Second && (a_i != a1_q || b_i != b1_q)) begin
        a1_q <= a_i;
        b1_q <= b_i;
        changed_q <= 1'b1;
      end else if (part_i == Third && (changed_q || a_i != a2_q || b_i != b2_q)) begin
        bits_t sum0, sum1, sum2;
        twin_add_g2(a0_q, a1_q, a_i, b0_q, b1_q, b_i, sum0, sum1, sum2);
        a2_q <= a_i;
        b2_q <= b_i;
        sum0_q <= sum0;
        sum1_q <= sum1;
        sum2_q <= sum2;
        changed_q <= 1'b0;
      end
    end

    always_comb begin
      unique case (parts_q[Parts-1])
        First:   sum = sum0_q;
        Second:  sum = sum1_q;
        Third:   sum = sum2_q;
        default: sum = late_whole;
      endcase
    end
  end else begin : gen_g1
    assign sum = late_whole;
  end

  delay #(
      .Width ($bits(point_t)),
      .Cycles(ec_pkg::AdderLatency - Parts)
  ) u_wait (
      .clk_i,
      .data_i(sum),
      .data_o(sum_o)
  );

  if (HasG2 && !field_pkg::KnowsG2) begin : gen_no_g2
    $error("this form of the field has no G2");
  end
endmodule
