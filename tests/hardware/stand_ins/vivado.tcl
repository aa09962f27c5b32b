# Runs a script among stand-ins for Vivado's commands. Each one records its call, and takes only
# the options that were checked against AMD's documentation or examples.

namespace eval vivado {
  variable folder $::env(STAND_IN_FOLDER)
  variable log [open $folder/tcl.log a]

  proc command {name options {body {}}} {
    proc ::$name args "vivado::record [list $name $options] \$args\n$body"
  }

  proc record {name options arguments} {
    variable log
    foreach word $arguments {
      if {[string match {-[a-z]*} $word] && $word ni $options} {
        error "$name has no option $word"
      }
    }
    puts $log [join [list $name {*}$arguments] \t]
    flush $log
  }

  proc contents {name} {
    variable folder
    set channel [open $folder/$name]
    set text [read $channel]
    close $channel
    return $text
  }

  # As in Vivado, a bracket is no wildcard, and a star stays within one level.
  proc matching {pattern names} {
    set expression [string map {* {[^/]*} . {\.} [ {\[} ] {\]}} $pattern]
    return [lsearch -all -inline -regexp $names "^$expression\$"]
  }
}
namespace eval ipx {}

vivado::command create_project {-force -part}
vivado::command add_files {-norecurse} {foreach file [lindex $args end] {file size $file}}
vivado::command current_project {} {return project}
vivado::command current_fileset {} {return sources_1}
vivado::command set_property {}
vivado::command update_compile_order {-fileset}
vivado::command ipx::package_project {-root_dir -vendor -library -taxonomy -import_files -set_current}
vivado::command ipx::current_core {} {return core}
vivado::command ipx::associate_bus_interfaces {-busif -clock -reset}
vivado::command ipx::create_xgui_files {}
vivado::command ipx::update_checksums {}
vivado::command ipx::check_integrity {-kernel}
vivado::command ipx::save_core {}
vivado::command package_xo {-force -xo_path -kernel_name -ip_directory -ctrl_protocol} {
  close [open [lindex $args [lsearch $args -xo_path]+1] w]
}
vivado::command close_project {}

vivado::command get_pblocks {-quiet} {
  vivado::matching [lindex $args end] {pblock_dynamic_SLR0 pblock_dynamic_SLR1 pblock_dynamic_SLR2}
}
vivado::command get_cells {-quiet} {
  vivado::matching [lindex $args end] [split [vivado::contents cells.txt] \n]
}
vivado::command add_cells_to_pblock {-clear_locs}

# paths.txt lists the worst path of each check and clock: CHECK SLACK CLOCK PIN.
vivado::command get_timing_paths {-setup -hold -max_paths -sort_by -slack_lesser_than} {
  set check [string range [lindex $args 0] 1 end]
  set paths [lsearch -all -inline -index 0 [split [vivado::contents paths.txt] \n] $check]
  if {"-slack_lesser_than" in $args} {
    return [lsearch -all -inline -index 1 $paths -*]
  }
  return [lindex [lsort -real -index 1 $paths] 0]
}
vivado::command get_clocks {} {lindex $args 0}
vivado::command get_property {} {
  lassign $args property object
  if {$property eq "PERIOD"} {
    return [dict get {kernel_clock 3.846 hbm_aclk 2.222} $object]
  }
  lindex $object [dict get {SLACK 1 ENDPOINT_CLOCK 2 ENDPOINT_PIN 3} $property]
}
vivado::command report_timing_summary {-max_paths -file} {close [open [lindex $args end] w]}
vivado::command report_design_analysis {-congestion -file} {close [open [lindex $args end] w]}
vivado::command report_utilization {-slr -return_string -hierarchical -hierarchical_depth -file} {
  if {"-file" in $args} {
    return [close [open [lindex $args end] w]]
  }
  return {
3. SLR CLB Logic and Dedicated Block Utilization

3. SLR CLB Logic and Dedicated Block Utilization
+------------------+------+------+------+--------+--------+--------+
|     Site Type    | SLR0 | SLR1 | SLR2 | SLR0 % | SLR1 % | SLR2 % |
+------------------+------+------+------+--------+--------+--------+
| CLB              |    1 |    1 |    1 |   0.00 |   0.00 |   0.00 |
| CLB LUTs         |    2 |    2 |    2 |   0.00 |   0.00 |   0.00 |
|   LUT as Logic   |    3 |    3 |    3 |   0.00 |   0.00 |   0.00 |
| CLB Registers    |    4 |    4 |    4 |   0.00 |   0.00 |   0.00 |
| Block RAM Tile   |    5 |    5 |    5 |   0.00 |   0.00 |   0.00 |
| URAM             |    6 |    6 |    6 |   0.00 |   0.00 |   0.00 |
| DSPs             |    7 |    7 |    7 |   0.00 |   0.00 |   0.00 |
+------------------+------+------+------+--------+--------+--------+
}
}

source [lindex $argv 0]
