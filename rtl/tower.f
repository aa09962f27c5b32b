// The arithmetic in the tower over Z[w]. It follows the generated packages, before sources.f.
pkg/part_pkg.sv
multiplier/mul_pkg.sv
tower/field_pkg.sv
curve/ec_pkg.sv
cross/layer_pkg.sv
cross/linear_pkg.sv

cells/dsp_tile.sv
multiplier/dsp_row.sv
multiplier/tiled_mul.sv
multiplier/weighted_sum.sv
tower/eisenstein_mul.sv
tower/fp_product.sv
tower/table_row.sv
tower/zero_quotient.sv
tower/zero_remainder.sv
tower/fp_reduce.sv
cross/part_history.sv
cross/g2_join.sv
cross/times_constant.sv
tower/ec_mix.sv
cross/ec_first_layer.sv
cross/ec_cross_product.sv
cross/ec_second_layer.sv
tower/ec_prepare.sv
curve/ec_adder.sv
