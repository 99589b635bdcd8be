add_library(spikebench_support STATIC
  benchmark_id.cc child.cc control_group.cc files.cc host.cc interrupt.cc pattern.cc
  statistics.cc table.cc terminal.cc text.cc turns.cc)
if(SPIKEBENCH_STATIC)
  target_link_libraries(spikebench_support PUBLIC fmt::fmt-header-only)  # Debian 12 has no libfmt.a.
else()
  target_link_libraries(spikebench_support PUBLIC fmt::fmt)
endif()
target_link_libraries(spikebench_support PRIVATE PkgConfig::Re2)
spikebench_build_quickly(spikebench_support)
target_compile_features(spikebench_support PUBLIC cxx_std_20)
target_include_directories(spikebench_support INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)

add_library(spikebench_command_line STATIC command_line.cc)
target_link_libraries(spikebench_command_line PUBLIC spikebench_support
                      PRIVATE $<BUILD_INTERFACE:CLI11::CLI11>)
target_compile_options(spikebench_command_line PRIVATE -O0)

if(SPIKEBENCH_SUITE)
  add_library(spikebench_threads STATIC cores.cc)
  target_compile_options(spikebench_threads PRIVATE -Wno-unknown-pragmas)  # OpenMP may be absent.
  target_link_libraries(spikebench_threads PUBLIC spikebench_support
                        PRIVATE $<TARGET_NAME_IF_EXISTS:OpenMP::OpenMP_CXX>)
endif()

set(version_source ${PROJECT_BINARY_DIR}/generated/version.cc)
add_custom_target(spikebench_write_version
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DOUTPUT=${version_source}
          -DVERSION=${PROJECT_VERSION} -P ${PROJECT_SOURCE_DIR}/cmake/WriteVersion.cmake
  BYPRODUCTS ${version_source} COMMENT "Looking up the commit" VERBATIM)
# A library of its own, so that a new commit does not make the settled pools again.
add_library(spikebench_version STATIC ${version_source})
add_dependencies(spikebench_version spikebench_write_version)
