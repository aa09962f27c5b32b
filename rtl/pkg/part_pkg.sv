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

  // The part that passes the same place so many cycles later, or earlier, if values leave no gaps.
  function automatic part_e later(part_e part, int cycles);
    unique case (part)
      First:   return part_e'(2'((cycles % 3 + 3) % 3));
      Second:  return part_e'(2'((cycles % 3 + 4) % 3));
      Third:   return part_e'(2'((cycles % 3 + 5) % 3));
      default: return Whole;
    endcase
  endfunction
endpackage
