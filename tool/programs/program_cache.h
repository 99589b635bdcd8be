// Copies of the programs that made baselines, in $XDG_CACHE_HOME/spikebench/programs, or the same
// below ~/.cache.
#pragma once

#include <string>

#include "tool/programs/benchmark_program.h"

namespace spikebench {

// A short text that differs for programs with other bytes or arguments.
std::string FingerprintOf(const BenchmarkProgram& program);

// Copies the program, the `companions` that it starts from its own folder, and their own shared
// libraries. Returns the copy's identifier. Throws UserError.
std::string KeepProgram(const BenchmarkProgram& program, const std::vector<Path>& companions);

// `like`, but with the copy as its file. Throws UserError if the copy is gone or damaged.
BenchmarkProgram KeptProgram(const std::string& id, BenchmarkProgram like);

}  // namespace spikebench
