// Fast twins in place of rtl/integer.f.
../../rtl/pkg/part_pkg.sv
../../rtl/multiplier/mul_pkg.sv
../../rtl/integer/field_pkg.sv
../../rtl/curve/ec_pkg.sv
ec_adder.sv
ec_prepare.sv
integer.cpp
