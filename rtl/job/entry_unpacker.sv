// Cuts one lane's words into entries of a word, or of a word and a half, and finds those that are
// marked as infinity.
module entry_unpacker
  import card_pkg::*;
  import curve_pkg::InfinityMark;
  import curve_pkg::InfinityMask;
  import protocol_pkg::EntryBits;
  import protocol_pkg::WordBits;
(
    input logic clk_i,

    input logic  valid_i,
    input logic  flush_i,  // an entry ends with this word, and not in its middle
    input word_t word_i,

    // A cycle after the word that ends the entry.
    output entry_t entry_o,
    output logic   finite_o
);
  localparam int unsigned PieceBits = 64;  // as many as are compared in one cycle

  word_t last_q;
  // verilator lint_off UNUSEDSIGNAL
  logic [2*WordBits-1:0] both;  // an entry of one word lies in the upper half
  // verilator lint_on UNUSEDSIGNAL
  entry_t entry;
  logic [EntryBits/PieceBits-1:0][PieceBits-1:0] unlike_mark;
  logic [EntryBits/PieceBits-1:0] unlike_q;

  assign both = {word_i, last_q};
  assign entry = flush_i || EntryBits == WordBits ?
      both[2*WordBits-1-:EntryBits] : both[3*WordBits/2-1-:EntryBits];
  assign unlike_mark = entry & InfinityMask ^ InfinityMark;

  always_ff @(posedge clk_i) begin
    if (valid_i) last_q <= word_i;
    entry_o <= entry;
    for (int i = 0; i < $bits(unlike_q); i++) unlike_q[i] <= unlike_mark[i] != '0;
  end

  assign finite_o = unlike_q != '0;

  if (EntryBits != WordBits && 2 * EntryBits != 3 * WordBits) begin : gen_check
    $error("an entry must fill a word, or a word and a half");
  end
endmodule
