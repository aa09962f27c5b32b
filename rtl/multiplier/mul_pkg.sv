// How the multipliers are cut to fit the DSPs, and their latency in cycles.
package mul_pkg;
  // What a DSP's two ports take without a sign.
  localparam int unsigned WideBits = 26;
  localparam int unsigned DigitBits = 17;

  typedef logic signed [47:0] sum_t;  // of a DSP's adder

  // dsp_row: its DSPs, for a factor of so many bits with its sign.
  function automatic int unsigned row_tiles(int unsigned bits);
    return (bits - 1 + DigitBits - 1) / DigitBits;
  endfunction

  // A DSP's three registers, and one for each further DSP of the cascade.
  function automatic int unsigned cascade_latency(int unsigned tiles);
    return 3 + (tiles - 1);
  endfunction

  // tiled_mul: its rows, one more DSP if two rows do not cover a factor, and its adder.
  function automatic int unsigned tiled_latency(int unsigned bits);
    return cascade_latency(row_tiles(bits) + (bits > 2 * WideBits ? 1 : 0)) + 1;
  endfunction

  // weighted_sum: two rows become one in each cycle.
  function automatic int unsigned weighted_latency(int unsigned rows);
    return rows > 2 ? $clog2(rows) : 1;
  endfunction

  // karatsuba: two cycles for each split, in halves or at last in three.
  function automatic int unsigned karatsuba_latency(int unsigned limbs, int unsigned bits);
    int unsigned splits = 0;
    for (int unsigned left = limbs; left > 1; left /= 2) splits++;
    return tiled_latency(bits) + 2 * splits;
  endfunction
endpackage
