// The arithmetic on integers modulo p. It follows the generated packages, before sources.f.
pkg/part_pkg.sv
multiplier/mul_pkg.sv
integer/field_pkg.sv
curve/ec_pkg.sv
integer/layer_pkg.sv

cells/dsp_tile.sv
multiplier/dsp_row.sv
multiplier/tiled_mul.sv
multiplier/karatsuba_three.sv
multiplier/karatsuba.sv
integer/adder_tree.sv
integer/wide_sum.sv
integer/wide_mul.sv
integer/fp_mont_mul.sv
integer/residue_rom.sv
integer/fp_reduce.sv
integer/fp_dot.sv
integer/fp_linear.sv
integer/ec_direct_products.sv
integer/ec_crossed_products.sv
integer/ec_mix.sv
integer/ec_first_layer.sv
integer/ec_second_layer.sv
integer/ec_prepare.sv
curve/ec_adder.sv
