# Saves Vivado's reports, sums them up, and fails the build if any clock misses its timing. Vivado
# runs it after settings.tcl and after route_design.

# The block of the floorplan that holds a pin, or else its HLS kernel.
proc optimsm::block_of {pin} {
  variable kernel
  variable blocks
  set found "the platform"
  regexp {^level0_i/ulp/([^/]+)/} $pin -> found
  foreach {pattern name} $blocks {
    if {[string match level0_i/ulp/${kernel}_1/inst/$pattern/* $pin]} {
      set found $name
    }
  }
  return $found
}

proc optimsm::describe {path} {
  set clock [get_property ENDPOINT_CLOCK $path]
  set mhz [expr {round(1000 / [get_property PERIOD [get_clocks $clock]])}]
  return "$clock ($mhz MHz) in [block_of [get_property ENDPOINT_PIN $path]]"
}

proc optimsm::report {folder} {
  report_timing_summary -max_paths 100 -file $folder/timing.rpt
  report_design_analysis -congestion -file $folder/congestion.rpt
  report_utilization -hierarchical -hierarchical_depth 8 -file $folder/utilization.rpt

  set missed {}
  foreach check {setup hold} {
    set path [get_timing_paths -$check -max_paths 1]
    set slack [get_property SLACK $path]
    lappend lines "worst $check slack: $slack ns, into [get_property ENDPOINT_PIN $path]"
    foreach path [get_timing_paths -$check -sort_by group -max_paths 1 -slack_lesser_than 0] {
      lappend missed "$check by [expr {-[get_property SLACK $path]}] ns on [describe $path]"
    }
  }

  set table [report_utilization -slr -return_string]
  set table [string range $table [string last "SLR CLB Logic" $table] end]
  foreach row {"Site Type" "CLB LUTs" "CLB Registers" "Block RAM Tile" URAM DSPs} {
    lappend lines {*}[regexp -inline -line "^\\| +$row +\\|.*" $table]
  }

  set verdict "the design misses [join $missed {, and }]"
  if {[llength $missed] > 0} {
    lappend lines $verdict "timing.rpt and congestion.rpt are in $folder" \
      "A lower FREQ relaxes only the kernels' clock. PROFILE=small leaves more room for every clock."
  }
  set channel [open $folder/summary.txt w]
  puts $channel [join $lines \n]
  close $channel

  if {[llength $missed] > 0} {
    error "$verdict: see $folder/summary.txt"
  }
}

optimsm::report $optimsm::folder
