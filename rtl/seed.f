// The arithmetic on polynomials in the seed. It follows the generated packages, before sources.f.
pkg/part_pkg.sv
multiplier/mul_pkg.sv
seed/field_pkg.sv
curve/ec_pkg.sv
pairs/layer_pkg.sv

cells/dsp_tile.sv
multiplier/dsp_row.sv
multiplier/tiled_mul.sv
multiplier/karatsuba_three.sv
multiplier/karatsuba.sv
multiplier/weighted_sum.sv
seed/poly_mul.sv
seed/poly_fold.sv
seed/poly_divide.sv
seed/poly_shrink.sv
seed/fp_dot.sv
seed/ec_mix.sv
seed/ec_first_layer.sv
pairs/ec_second_layer.sv
seed/ec_prepare.sv
curve/ec_adder.sv
