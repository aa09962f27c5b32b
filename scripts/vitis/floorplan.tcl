# Puts each block of the RTL kernel into its SLR, as platform/floorplan.toml has it. Vivado runs it
# after settings.tcl and before opt_design. A name that matches nothing stops the build at once,
# since the kernel would miss its clock hours later.

proc optimsm::place {kernel placements} {
  foreach {pattern slr} $placements {
    set pblock [get_pblocks -quiet pblock_dynamic_$slr]
    if {[llength $pblock] != 1} {
      error "the platform has no pblock_dynamic_$slr"
    }
    set cells [get_cells -quiet level0_i/ulp/${kernel}_1/inst/$pattern]
    if {[llength $cells] == 0} {
      error "the netlist has no ${kernel}_1/inst/$pattern, which belongs in $slr"
    }
    add_cells_to_pblock $pblock $cells -clear_locs
  }
}

optimsm::place $optimsm::kernel $optimsm::placements
