// Turns the words that job_control takes from the lanes into rows of points, and joins them with
// their digits. It also checks the lanes' tags, and keeps the checksum of the points.
(* keep_hierarchy = "yes" *)
module row_reader
  import card_pkg::*;
  import protocol_pkg::Lanes;
(
    input logic clk_i,
    input logic rst_i,

    input logic clear_i,
    input tag_t tag_i,

    // A word is popped from every lane. It comes a cycle later, as do the digits of a row.
    input logic  pop_i,
    input beat_e beat_i,
    input logic  tags_i,           // it belongs to the false points
    input word_t words_i [Lanes],
    input row_t  digits_i,

    // Two cycles after the pop, and the points one more.
    output logic         valid_o,
    output row_t         digits_o,
    output lanes_t       finite_o,
    output table_point_t points_o[Lanes],

    output lanes_t    stray_o,
    output checksum_t checksum_o
);
  localparam int unsigned PieceBits = $bits(checksum_t);

  (* max_fanout = 256 *) logic popped_q, third_q;
  logic ends_point_q, tags_q, has_tags_q, had_tags_q, had_row_q;
  checksum_t folds_q[Lanes];

  // The folds of a point's even pieces and of its odd ones. Their XOR is the point's fold.
  function automatic checksum_t [1:0] fold(table_point_t point);
    checksum_t [1:0] folded = '0;
    for (int i = 0; i < $bits(point) / PieceBits; i++) begin
      folded[i%2] ^=
          point[i*PieceBits+:PieceBits] << i | point[i*PieceBits+:PieceBits] >> PieceBits - i;
    end
    return folded;
  endfunction

  always_ff @(posedge clk_i) begin
    popped_q <= pop_i;
    third_q <= beat_i == ThirdWord;
    ends_point_q <= pop_i && beat_i != FirstWord && !rst_i;
    tags_q <= tags_i;
    valid_o <= ends_point_q && !tags_q;
    has_tags_q <= ends_point_q && tags_q;
    digits_o <= digits_i;
    {had_row_q, had_tags_q} <= {valid_o, has_tags_q};
  end

  for (genvar lane = 0; lane < Lanes; lane++) begin : gen_lanes
    table_point_t point;
    checksum_t [1:0] halves_q;
    logic [$bits(tag_t)/8-1:0] differs_q;  // by byte

    point_unpacker u_unpacker (
        .clk_i,
        .valid_i (popped_q),
        .third_i (third_q),
        .word_i  (words_i[lane]),
        .point_o (point),
        .finite_o(finite_o[lane])
    );

    always_ff @(posedge clk_i) begin
      points_o[lane] <= point;
      halves_q <= fold(point);
      folds_q[lane] <= had_row_q ? halves_q[0] ^ halves_q[1] : '0;
      for (int i = 0; i < $bits(differs_q); i++) differs_q[i] <= point[8*i+:8] != tag_i[8*i+:8];
      stray_o[lane] <= !clear_i && (stray_o[lane] || had_tags_q && differs_q != '0);
    end
  end

  running_sum #(
      .Width(PieceBits),
      .Terms(Lanes)
  ) u_checksum (
      .clk_i,
      .clear_i,
      .terms_i(folds_q),
      .sum_o  (checksum_o)
  );
endmodule
