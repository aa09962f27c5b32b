// Cuts one lane's words into points, of which three words hold two, and finds those at infinity.
module point_unpacker
  import card_pkg::*;
(
    input logic clk_i,

    input logic  valid_i,
    input logic  third_i,  // of the three words
    input word_t word_i,

    // A cycle after the word that ends the point.
    output table_point_t point_o,
    output logic         finite_o
);
  typedef logic [7:0][protocol_pkg::WordBits/8-1:0] eighths_t;

  eighths_t word, last_q;
  logic [7:0] nonzero_q;
  logic [7:6] last_nonzero_q;
  logic valid_q, third_q;

  assign word = word_i;

  always_ff @(posedge clk_i) begin
    if (valid_i) last_q <= word;
    point_o <= third_i ? {word, last_q[7:4]} : {word[3:0], last_q};
    {valid_q, third_q} <= {valid_i, third_i};
    for (int i = 0; i < 8; i++) nonzero_q[i] <= word[i] != '0;
    if (valid_q) last_nonzero_q <= nonzero_q[7:6];
  end

  // The point's upper half is six eighths of a word.
  assign finite_o = third_q ? nonzero_q[7:2] != '0 : {nonzero_q[3:0], last_nonzero_q} != '0;

  if (2 * protocol_pkg::PointBits != 3 * protocol_pkg::WordBits) begin : gen_check
    $error("a point must fill a word and a half");
  end
endmodule
