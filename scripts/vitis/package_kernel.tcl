# Packs the RTL as a free-running Vitis kernel. Vivado runs it after settings.tcl, in the folder of
# the generated sources.

namespace eval optimsm {
  create_project -force $kernel packaging/project -part $part
  # Otherwise the packager may drop the modules that only other than default parameters reach.
  set_property source_mgmt_mode DisplayOnly [current_project]
  add_files -norecurse [list curve_pkg.sv protocol_pkg.sv {*}$sources $kernel.v]
  set_property top $kernel [current_fileset]
  update_compile_order -fileset sources_1

  file delete -force packaging/ip
  ipx::package_project -root_dir packaging/ip -vendor optimsm -library kernel -taxonomy /KernelIP \
    -import_files -set_current true
  variable core [ipx::current_core]

  # The packager infers the streams, the clock and the reset from the ports' names.
  foreach stream $streams {
    ipx::associate_bus_interfaces -busif $stream -clock ap_clk $core
  }
  ipx::associate_bus_interfaces -clock ap_clk -reset ap_rst_n $core

  set_property sdx_kernel true $core
  set_property sdx_kernel_type rtl $core
  set_property vitis_drc {ctrl_protocol ap_ctrl_none} $core
  # The linker chooses the clock.
  set_property ipi_drc {ignore_freq_hz true} $core
  ipx::create_xgui_files $core
  ipx::update_checksums $core
  ipx::check_integrity -kernel $core
  ipx::save_core $core

  package_xo -force -xo_path $kernel.xo -kernel_name $kernel -ip_directory packaging/ip \
    -ctrl_protocol ap_ctrl_none
  close_project
}
