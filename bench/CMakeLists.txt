add_library(spikebench_runner STATIC loop.cc reference_turns.cc runner.cc suite.cc)
target_link_libraries(spikebench_runner PUBLIC spikebench_catalogue benchmark::benchmark
                      PRIVATE spikebench_command_line)
spikebench_compile_together(spikebench_runner)
spikebench_alias(runner)

add_executable(spikebench-suite main.cc)
target_link_libraries(spikebench-suite PRIVATE spikebench_runner spikebench_neurons)
if(SPIKEBENCH_HAVE_MPI)
  add_dependencies(spikebench-suite spikebench-mpi)
endif()

add_subdirectory(peers EXCLUDE_FROM_ALL)
