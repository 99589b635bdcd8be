// What a program file is made of: its shared libraries, and the compiler that built it.
#pragma once

#include <string>
#include <vector>

#include "tool/programs/benchmark_program.h"

namespace spikebench {

bool IsBelow(const Path& file, const Path& folder);

// Those that it loads from outside the system's folders. Empty for a script, a static program, or
// a system without ldd.
std::vector<Path> OwnLibrariesOf(const BenchmarkProgram& program);

// Makes the loader look in these folders first.
void PreferLibrariesIn(std::vector<std::string> folders, BenchmarkProgram& program);

// Such as "gcc 12.2.0", from the marks that compilers leave in the file. Empty if there is none.
std::string CompilersOf(const Path& file);

}  // namespace spikebench
