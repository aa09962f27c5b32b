# liboptimsm with its C header and, when pip drives the build, the Python binding.

cmake_minimum_required(VERSION 3.24...3.31)

get_filename_component(OPTIMSM_ROOT "${CMAKE_CURRENT_SOURCE_DIR}" DIRECTORY)
file(STRINGS "${OPTIMSM_ROOT}/pyproject.toml" version REGEX "^version = ")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version}")
project(optimsm VERSION ${version} LANGUAGES CXX
        DESCRIPTION "Multi-scalar multiplication on Alveo U55C cards, GPUs and CPUs")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow>")

# A wheel carries the same lib/ and include/ as a system install, inside the package's folder.
if(SKBUILD)
  set(CMAKE_INSTALL_LIBDIR lib)
  set(CMAKE_INSTALL_INCLUDEDIR include)
  find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
else()
  include(GNUInstallDirs)
  find_package(Python 3.11 REQUIRED COMPONENTS Interpreter)
endif()
find_package(Threads REQUIRED)

set(OPTIMSM_GENERATED "${PROJECT_BINARY_DIR}/generated")
file(GLOB generators CONFIGURE_DEPENDS "${OPTIMSM_ROOT}/platform/*.toml"
     "${OPTIMSM_ROOT}/scripts/generate.py" "${OPTIMSM_ROOT}/scripts/codegen/*.py")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${generators})
execute_process(
  COMMAND "${Python_EXECUTABLE}" "${OPTIMSM_ROOT}/scripts/generate.py" host "${OPTIMSM_GENERATED}"
  COMMAND_ERROR_IS_FATAL ANY)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp "${OPTIMSM_GENERATED}/*.cpp")
list(FILTER sources EXCLUDE REGEX "/src/backends/[^/]+/plugin/")
add_library(optimsm SHARED ${sources})
target_include_directories(optimsm PUBLIC
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include;${PROJECT_SOURCE_DIR}/src;${OPTIMSM_GENERATED}>"
  "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
target_compile_definitions(optimsm PRIVATE OPTIMSM_VERSION="${PROJECT_VERSION}")
# Packing limbs into vectors only to store them slows field arithmetic by 8% (measured).
target_compile_options(optimsm PRIVATE -fno-semantic-interposition -fno-tree-slp-vectorize
                       $<$<CONFIG:Release>:-O2>)
# Most of a small file's time to compile goes to the standard headers, so each folder of src is
# compiled as one file. Its files must not use the same name for two things. The sources in a folder
# `vector` stay apart, since each compiles the same templates for another instruction set.
set_target_properties(optimsm PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
foreach(source IN LISTS sources)
  file(RELATIVE_PATH path "${PROJECT_SOURCE_DIR}" "${source}")
  if(NOT path MATCHES "/vector/" AND path MATCHES "^src/([^/]+)/")
    set_property(SOURCE "${source}" PROPERTY UNITY_GROUP ${CMAKE_MATCH_1})
  endif()
endforeach()
target_link_libraries(optimsm PRIVATE Threads::Threads ${CMAKE_DL_LIBS} -l:libz.so.1)
# Binding a function at its first call would save the registers, and so scalars, on the stack.
target_link_options(optimsm PRIVATE LINKER:-z,now)
include(cmake/install.cmake)
add_subdirectory(rapidsnark)

# What needs a vendor's library is a plugin, so that liboptimsm starts on any machine. Its folder,
# src/backends/NAME/plugin, calls this if the machine has what it takes.
function(optimsm_add_plugin name)
  add_library(${name} MODULE ${ARGN})
  target_link_libraries(${name} PRIVATE optimsm)
  set_target_properties(${name} PROPERTIES INSTALL_RPATH "$ORIGIN/..")
  install(TARGETS ${name} LIBRARY DESTINATION "${CMAKE_INSTALL_LIBDIR}/plugins")
endfunction()

file(GLOB plugins CONFIGURE_DEPENDS src/backends/*/plugin/CMakeLists.txt)
foreach(plugin IN LISTS plugins)
  get_filename_component(folder "${plugin}" DIRECTORY)
  add_subdirectory("${folder}")
endforeach()

if(SKBUILD)
  find_package(pybind11 CONFIG REQUIRED)
  file(GLOB binding CONFIGURE_DEPENDS python/binding/*.cpp)
  pybind11_add_module(_native NO_EXTRAS OPT_SIZE ${binding})
  target_link_libraries(_native PRIVATE optimsm Threads::Threads)
  # Most of a file's time to compile is pybind11's own, so they are compiled as one.
  set_target_properties(_native PROPERTIES INSTALL_RPATH "$ORIGIN/lib" UNITY_BUILD ON
                        UNITY_BUILD_BATCH_SIZE 0)
  install(TARGETS _native LIBRARY DESTINATION .)
  file(GLOB_RECURSE modules "${OPTIMSM_GENERATED}/*.py")
  install(FILES ${modules} DESTINATION .)
endif()
