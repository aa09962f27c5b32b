// Turns the words that job_control takes from the lanes into rows of entries, and joins them with
// their digits. It also checks the lanes' tags, and keeps the checksum of the entries.
(* keep_hierarchy = "yes" *)
module row_reader
  import card_pkg::*;
  import part_pkg::*;
  import protocol_pkg::Lanes;
#(
    parameter bit HasG2 = 1'b0
) (
    input logic clk_i,
    input logic rst_i,

    input logic clear_i,
    input tag_t tag_i,

    // A word is popped from every lane. It comes a cycle later, as do the digits of a row.
    input logic  pop_i,
    input beat_t beat_i,
    input word_t words_i [Lanes],
    input row_t  digits_i,

    // Two cycles after the pop, and the entries one more.
    output logic   valid_o,
    output part_e  part_o,
    output row_t   digits_o,
    output lanes_t finite_o,
    output entry_t entries_o[Lanes],

    output lanes_t    stray_o,
    output checksum_t checksum_o
);
  localparam int unsigned PieceBits = $bits(checksum_t);

  (* max_fanout = 256 *) logic popped_q, flush_q;
  logic ends_entry_q, tags_q, has_tags_q, had_tags_q, had_row_q;
  part_e part_q;
  lanes_t finite, was_finite_q;
  checksum_t folds_q[Lanes];

  // The folds of an entry's even pieces and of its odd ones. Their XOR is the entry's fold.
  function automatic checksum_t [1:0] fold(entry_t entry);
    checksum_t [1:0] folded = '0;
    for (int i = 0; i < $bits(entry) / PieceBits; i++) begin
      folded[i%2] ^=
          entry[i*PieceBits+:PieceBits] << i | entry[i*PieceBits+:PieceBits] >> PieceBits - i;
    end
    return folded;
  endfunction

  // A point of G2 is finite if its first entry is, so even a damaged table drops all parts or none.
  assign finite_o = !HasG2 || begins(part_o) ? finite : was_finite_q;

  always_ff @(posedge clk_i) begin
    popped_q <= pop_i;
    flush_q <= beat_i.flush;
    ends_entry_q <= pop_i && beat_i.ends_entry && !rst_i;
    tags_q <= beat_i.tags;
    part_q <= beat_i.part;
    valid_o <= ends_entry_q && !tags_q;
    has_tags_q <= ends_entry_q && tags_q;
    part_o <= part_q;
    digits_o <= digits_i;
    {had_row_q, had_tags_q} <= {valid_o, has_tags_q};
    if (valid_o) was_finite_q <= finite_o;
  end

  for (genvar lane = 0; lane < Lanes; lane++) begin : gen_lanes
    entry_t entry;
    checksum_t [1:0] halves_q;
    logic [$bits(tag_t)/8-1:0] differs_q;  // by byte

    entry_unpacker u_unpacker (
        .clk_i,
        .valid_i (popped_q),
        .flush_i (flush_q),
        .word_i  (words_i[lane]),
        .entry_o (entry),
        .finite_o(finite[lane])
    );

    always_ff @(posedge clk_i) begin
      entries_o[lane] <= entry;
      halves_q <= fold(entry);
      folds_q[lane] <= had_row_q ? halves_q[0] ^ halves_q[1] : '0;
      for (int i = 0; i < $bits(differs_q); i++) differs_q[i] <= entry[8*i+:8] != tag_i[8*i+:8];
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
