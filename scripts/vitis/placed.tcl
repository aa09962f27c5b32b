# Saves the congestion that placement foresees, since a router that gives up runs no later hook.
# Vivado runs it after settings.tcl and after place_design.

report_design_analysis -congestion -file $optimsm::folder/congestion.rpt
