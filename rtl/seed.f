// The arithmetic on polynomials in the seed. It follows the generated packages, before sources.f.
pkg/part_pkg.sv
multiplier/mul_pkg.sv
seed/field_pkg.sv
curve/ec_pkg.sv
cross/layer_pkg.sv
cross/linear_pkg.sv

cells/dsp_tile.sv
multiplier/dsp_row.sv
multiplier/tiled_mul.sv
multiplier/karatsuba_three.sv
multiplier/karatsuba.sv
multiplier/weighted_sum.sv
seed/poly_mul.sv
seed/poly_fold.sv
seed/fp_product.sv
seed/poly_divide.sv
seed/fp_reduce.sv
cross/part_history.sv
cross/g2_join.sv
cross/times_constant.sv
seed/ec_mix.sv
cross/ec_first_layer.sv
cross/ec_cross_product.sv
cross/ec_second_layer.sv
seed/ec_prepare.sv
curve/ec_adder.sv
