// A program with the benchmarks that were selected from it, and their measurement without a
// partner.
#pragma once

#include <string>

#include "tool/measure/benchmark_program.h"
#include "tool/results/counts_file.h"

namespace spikebench {

struct Side {
  std::string label;
  BenchmarkProgram program;
  Listing listing{};
  // An earlier run of this program, with a time for each benchmark.
  const Results* known = nullptr;
  // A benchmark whose iterations are so long that it has only a few slices gets only one process.
  bool spares_long_ones = false;
};

// What Google Benchmark's own context does not say of this machine.
Context MachineHere();

// Takes one sample of each benchmark from each of that many processes. It also notes in the listing
// which benchmarks are not to be counted. Benchmarks in slices stop at the program's deadline.
Results MeasureAlone(Side& side, int processes);

// A count for each benchmark, or the reason why it has none. These two need Valgrind.
std::map<std::string, InstructionCount> CountForBaseline(const Side& side);

// Counts each benchmark that has a count in `base`, in a run of the same length.
std::map<std::string, InstructionCount> CountLike(
    const Side& side, const std::map<std::string, InstructionCount>& base);

}  // namespace spikebench
