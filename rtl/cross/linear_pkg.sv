// Sums and differences in a form whose coefficients never carry into each other.
package linear_pkg;
  import curve_pkg::*;
  import field_pkg::*;

  function automatic factor_t factor_sum(coord_t a, coord_t b);
    factor_t left = as_factor(a), right = as_factor(b);
    for (int k = 0; k < Coefficients; k++) factor_sum[k] = left[k] + right[k];
  endfunction

  function automatic factor_t factor_difference(coord_t a, coord_t b);
    factor_t left = as_factor(a), right = as_factor(b);
    for (int k = 0; k < Coefficients; k++) factor_difference[k] = left[k] - right[k];
  endfunction

  function automatic wide_t wide_sum(wide_t a, wide_t b);
    for (int k = 0; k < Coefficients; k++) wide_sum[k] = a[k] + b[k];
  endfunction

  function automatic wide_t wide_difference(wide_t a, wide_t b);
    for (int k = 0; k < Coefficients; k++) wide_difference[k] = a[k] - b[k];
  endfunction

  // a + b is a - ~b - 1. In a subtraction it is `a` that enters the carry chain beside the LUTs, so
  // whatever logic makes `b` can share them. The borrow takes a bit of the chain, so the result is
  // only as wide as it must be: JoinBits.
  function automatic wide_t wide_sum_or_difference(wide_t a, wide_t b, logic add);
    logic signed [JoinBits:0] doubled;
    for (int k = 0; k < Coefficients; k++) begin
      doubled = {JoinBits'(a[k]), 1'b0} - {JoinBits'(b[k]) ^ {JoinBits{add}}, add};
      wide_sum_or_difference[k] = WideBits'(doubled >>> 1);
    end
  endfunction

  function automatic wide_t wide_shifted(wide_t a, int unsigned shift);
    for (int k = 0; k < Coefficients; k++) wide_shifted[k] = a[k] << shift;
  endfunction
endpackage
