// A value of G1 passes a block in one cycle. A value of G2 passes in three cycles in a row, as
// parts of the same size: for each coordinate e0 + e1 g, first e0, then e1, then e0 + e1.
package part_pkg;
  // Which part is passing.
  typedef enum logic [1:0] {
    First,
    Second,
    Third,
    Whole   // of G1
  } part_e;

  function automatic logic begins(part_e part);
    return part inside {First, Whole};
  endfunction

  function automatic logic ends(part_e part);
    return part inside {Third, Whole};
  endfunction

  // The part that passes the same place so many cycles later, if values leave no gaps.
  function automatic part_e later(part_e part, int unsigned cycles);
    unique case (part)
      First:   return part_e'(2'(cycles % 3));
      Second:  return part_e'(2'((cycles + 1) % 3));
      Third:   return part_e'(2'((cycles + 2) % 3));
      default: return Whole;
    endcase
  endfunction

  // The part of the next cycle, in a run of values of either group.
  function automatic part_e following(part_e part, logic g2);
    return !g2 ? Whole : ends(part) ? First : later(part, 1);
  endfunction

  // Where a memory keeps the part, counted from the place of the value.
  typedef logic [protocol_pkg::G2PartBits-1:0] offset_t;

  function automatic offset_t offset(part_e part);
    return part == Whole ? '0 : offset_t'(part);
  endfunction

  // The cycles for which a value may go on passing, once it has begun.
  function automatic int unsigned most_after_first(bit has_g2);
    return has_g2 ? protocol_pkg::G2Parts - 1 : 0;
  endfunction
endpackage
