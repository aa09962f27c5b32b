# One set of sources gives two plugins: for GPUs where nvcc is found, and on request the emulator.

option(OPTIMSM_CUDA "Build the cuda backend if nvcc 12 or later is found" ON)
option(OPTIMSM_CUDA_EMU "Build the cuda-emu backend" OFF)

file(GLOB gpu_sources CONFIGURE_DEPENDS *.cpp kernels/*.cu kernels/*/*.cu)

# The plugins define the same names, and one process may load both.
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_CUDA_VISIBILITY_PRESET hidden)

if(OPTIMSM_CUDA_EMU)
  add_subdirectory(emulator)
endif()

if(OPTIMSM_CUDA)
  # Newer GPUs compile the last one's PTX. $CUDAARCHS overrides this, as in any CMake project.
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    set(CMAKE_CUDA_ARCHITECTURES 80-real 90)
  endif()
  include(CheckLanguage)
  check_language(CUDA)
  if(CMAKE_CUDA_COMPILER)
    enable_language(CUDA)
    if(CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 12)
      add_subdirectory(nvidia)
    else()
      message(WARNING "nvcc ${CMAKE_CUDA_COMPILER_VERSION} lacks C++20: no cuda backend is built")
    endif()
  else()
    unset(CMAKE_CUDA_COMPILER CACHE)  # so that the next build looks again
  endif()
endif()
