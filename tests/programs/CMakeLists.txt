set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin/testing)

add_executable(scripted scripted.cc)
target_link_libraries(scripted PRIVATE benchmark::benchmark)
# Valgrind cannot run a sanitized program.
target_compile_options(scripted PRIVATE -fno-sanitize=all)
target_link_options(scripted PRIVATE -fno-sanitize=all)

foreach(cost 10 30)
  add_library(cost${cost} SHARED with_library.cc)
  target_compile_definitions(cost${cost} PRIVATE COST_MS=${cost})
  set_target_properties(cost${cost} PROPERTIES OUTPUT_NAME cost
                        LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/cost${cost})
endforeach()
add_executable(with_library with_library.cc)
target_link_libraries(with_library PRIVATE benchmark::benchmark cost30)
target_link_options(with_library PRIVATE LINKER:--enable-new-dtags)
set_target_properties(with_library PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/cost30)

# For scripts/validation/, which measures the gate's error rates.
if(SPIKEBENCH_SUITE AND NOT SPIKEBENCH_SANITIZE)
  foreach(side OLD NEW)
    string(TOLOWER unrelated_${side} program)
    add_executable(${program} unrelated.cc)
    target_compile_definitions(${program} PRIVATE SLOWDOWNS="${side}_SLOWDOWNS")
    target_link_libraries(${program} PRIVATE benchmark::benchmark)
  endforeach()

  add_executable(planted_suite planted_suite.cc)
  target_link_libraries(planted_suite PRIVATE spikebench_runner spikebench_neurons)

  # The tool on a machine that seems to have a GPU, for the rehearsal of a visit to one.
  if(SPIKEBENCH_HAVE_CUDA)
    add_executable(tool_with_a_gpu ${PROJECT_SOURCE_DIR}/tool/main.cc seeming_gpu.cc)
    target_link_libraries(tool_with_a_gpu PRIVATE spikebench_commands spikebench_neurons)
    target_link_options(tool_with_a_gpu PRIVATE LINKER:--wrap=_ZN10spikebench4cuda11ProbeDeviceEv)
  endif()

  add_executable(replay replay.cc)
  target_link_libraries(replay PRIVATE spikebench_tool)
endif()

if(SPIKEBENCH_HAVE_MPI)
  add_executable(count_primes ${PROJECT_SOURCE_DIR}/examples/lift/count_primes.cc)
  target_link_libraries(count_primes PRIVATE MPI::MPI_CXX)
endif()
