# The plugin behind the backend `fpga`. AMD installs XRT under a prefix of its own; Debian puts
# its headers in a folder xrt/ and has no usable pkg-config file.

set(prefixes ENV XILINX_XRT /opt/xilinx/xrt)
find_path(XRT_INCLUDE_DIR xrt/xrt_kernel.h HINTS ${prefixes} PATH_SUFFIXES include xrt)
find_library(XRT_LIBRARY xrt_coreutil HINTS ${prefixes} PATH_SUFFIXES lib lib64)
find_path(UUID_INCLUDE_DIR uuid/uuid.h)
find_library(UUID_LIBRARY uuid)
if(NOT (XRT_INCLUDE_DIR AND XRT_LIBRARY AND UUID_INCLUDE_DIR AND UUID_LIBRARY))
  message(STATUS "No headers of XRT or of libuuid: the backend fpga is left out")
  return()
endif()

optimsm_add_plugin(optimsm_xrt xclbin_file.cpp xrt_card.cpp xrt_fork.cpp xrt_rack.cpp)
target_include_directories(optimsm_xrt SYSTEM PRIVATE "${XRT_INCLUDE_DIR}" "${UUID_INCLUDE_DIR}")
target_link_libraries(optimsm_xrt PRIVATE "${XRT_LIBRARY}" "${UUID_LIBRARY}" Threads::Threads)
set_target_properties(optimsm_xrt PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
# XRT 2.23 deprecates load_xclbin for a class that 2.13 lacks. One path serves both.
target_compile_options(optimsm_xrt PRIVATE -Wno-deprecated-declarations)
