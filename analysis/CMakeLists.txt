add_library(spikebench_analysis STATIC
  baseline_store.cc comparison.cc json.cc machine.cc policy.cc policy_file.cc results.cc
  statistics.cc write_results.cc
  compare/baseline.cc compare/files.cc compare/match.cc compare/paired.cc
  history/changes.cc history/store.cc
  read/csv_format.cc read/decode.cc read/json_format.cc read/json_text.cc read/read_results.cc
  read/rows.cc
  render/annotations.cc render/csv.cc render/json.cc render/junit.cc render/markdown.cc
  render/phrases.cc render/text.cc)
target_link_libraries(spikebench_analysis PUBLIC spikebench_support nlohmann_json::nlohmann_json)
spikebench_build_quickly(spikebench_analysis)
# Reading is most of the time that a large file takes.
set_source_files_properties(read/json_format.cc read/json_text.cc read/rows.cc
                            PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
