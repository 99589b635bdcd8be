# What works on any Google Benchmark program.
add_library(spikebench_cli STATIC
  command_line.cc terminal.cc verdict_options.cc
  commands/compare.cc
  process/benchmark_program.cc process/child.cc process/interrupt.cc)
target_link_libraries(spikebench_cli PUBLIC spikebench_analysis PRIVATE CLI11::CLI11)
spikebench_build_quickly(spikebench_cli)
set_source_files_properties(command_line.cc PROPERTIES COMPILE_OPTIONS -O0)

add_executable(spikebench main.cc
  commands/baseline.cc commands/check.cc commands/list.cc commands/run.cc commands/simulate.cc
  suite/calibration.cc suite/pick_options.cc suite/suite_run.cc suite/summary.cc)
target_link_libraries(spikebench PRIVATE spikebench_cli spikebench_catalogue)
spikebench_build_quickly(spikebench)
set_source_files_properties(suite/calibration.cc PROPERTIES COMPILE_OPTIONS
  "-O2;-ftree-vectorize;-falign-loops=64;-ffp-contract=off;-fno-sanitize=all")
add_dependencies(spikebench spikebench-suite)
