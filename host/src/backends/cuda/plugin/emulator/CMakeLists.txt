# This folder comes first on the include path, so its cuda_runtime.h stands in for NVIDIA's.

optimsm_add_plugin(optimsm_cuda-emu ${gpu_sources} block.cpp cuda_runtime.cpp device.cpp sort.cpp)
set_source_files_properties(${gpu_sources} PROPERTIES LANGUAGE CXX)
target_include_directories(optimsm_cuda-emu BEFORE PRIVATE . ..)
target_link_libraries(optimsm_cuda-emu PRIVATE Threads::Threads)
target_compile_options(optimsm_cuda-emu PRIVATE $<$<CONFIG:Release>:-O2>)
