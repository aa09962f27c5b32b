// Fast twins in place of rtl/tower.f.
../../rtl/pkg/part_pkg.sv
../../rtl/multiplier/mul_pkg.sv
../../rtl/tower/field_pkg.sv
../../rtl/curve/ec_pkg.sv
ec_adder.sv
ec_prepare.sv
cross.cpp
tower.cpp
