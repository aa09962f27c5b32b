// Takes a job's words from the lanes, which all move together: first the tags, then the rows.
//
// The rows are counted in bundles of as many as the tags. A bundle is a whole number of words, and
// at least four, which gives the count the three cycles that it takes to say whether more follow.
module lane_control
  import card_pkg::*;
  import part_pkg::*;
  import protocol_pkg::*;
#(
    parameter bit HasG2 = 1'b0
) (
    input logic clk_i,
    input logic rst_i,

    input logic       start_i,
    input row_count_t rows_i,   // these two with start_i
    input logic       g2_i,

    input logic filled_i,      // every lane has a word
    input logic has_digits_i,
    input logic room_i,        // for a row

    output logic  pop_o,
    output beat_t beat_o,
    output logic  ends_point_o,  // the next word ends the last row that these digits are for
    output logic  ended_o        // a cycle after the job's last word
);
  localparam int unsigned BundleWords = TagRows * EntryBits / WordBits;

  typedef logic [BundleWords-1:0] beats_t;  // a bit for each word of a bundle

  // The words that have the end of an entry in their last `reach` bits.
  function automatic beats_t ending_within(int unsigned reach);
    for (int unsigned word = 0; word < BundleWords; word++) begin
      ending_within[word] = (word + 1) * WordBits % EntryBits < reach;
    end
  endfunction

  localparam beats_t EntryEnds = ending_within(WordBits), FlushEnds = ending_within(1);

  logic [$bits(rows_i)-$clog2(TagRows)-1:0] bundles_q;  // still to be begun
  beats_t beat_q, beat_d;
  part_e part_q, part_d;
  logic moves_q, more_q, tags_q, ends_row_q, ends_row_d, last, bundle_ended_q;

  assign pop_o = moves_q && filled_i && (!ends_row_q || has_digits_i && room_i);
  assign ended_o = bundle_ended_q && !moves_q;
  assign beat_o = '{
          tags: tags_q,
          ends_entry: (beat_q & EntryEnds) != '0,
          flush: (beat_q & FlushEnds) != '0,
          part: HasG2 ? part_q : Whole
      };

  // What holds once this word is taken.
  assign last = beat_q[BundleWords-1];
  assign beat_d = {beat_q[BundleWords-2:0], last};
  assign ends_row_d = (beat_d & EntryEnds) != '0 && (last ? more_q : !tags_q);
  assign part_d = ends_row_q ? later(beat_o.part, 1) : beat_o.part;

  always_ff @(posedge clk_i) begin
    bundle_ended_q <= pop_o && last;
    more_q <= bundles_q != '0;
    if (bundle_ended_q) bundles_q <= bundles_q - 1'b1;

    if (pop_o) begin
      beat_q <= beat_d;
      part_q <= part_d;
      ends_row_q <= ends_row_d;
      ends_point_o <= ends_row_d && ends(part_d);
      if (last) {moves_q, tags_q} <= {more_q, 1'b0};
    end
    if (start_i) begin
      bundles_q <= $bits(bundles_q)'(rows_i / TagRows);
      part_q <= following(Whole, g2_i);
      {moves_q, tags_q} <= '1;
    end
    if (rst_i) begin
      {moves_q, ends_row_q, ends_point_o} <= '0;
      beat_q <= beats_t'(1);
    end
  end

  if (BundleWords < 4 || !FlushEnds[BundleWords-1]) begin : gen_check
    $error("%0d entries of %0d bits are not four or more whole words", TagRows, EntryBits);
  end

`ifndef SYNTHESIS
  always_ff @(posedge clk_i) begin
    if (!rst_i) rows_come_in_bundles : assert (!start_i || rows_i % TagRows == 0);
  end
`endif
endmodule
