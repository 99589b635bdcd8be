// The plug-ins, data files and other programs that a benchmark program loads as it runs.
#pragma once

#include <map>

#include "tool/programs/benchmark_program.h"

namespace spikebench {

// Each file, by the name under which the program asks for it.
using LoadedFiles = std::map<std::string, Path>;

// Runs each benchmark once. The system's files and those that the program writes are left out. A
// static program shows none.
LoadedFiles FindLoadedFiles(const Build& build);

// Has the program read those of the copies whose files have changed. `folder` is for a library that
// this needs. Throws UserError if there are too many.
void ReadCopiesOfChangedFiles(BenchmarkProgram& program, const LoadedFiles& copies,
                              const Path& folder);

}  // namespace spikebench
