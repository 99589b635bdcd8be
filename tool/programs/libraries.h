// What a program file is made of: its shared libraries, and the compiler that built it.
#pragma once

#include <string>
#include <vector>

#include "tool/programs/benchmark_program.h"

namespace spikebench {

bool IsBelow(const Path& file, const Path& folder);

// Whether it lies where the system keeps its own libraries, programs, data and devices.
bool IsOfTheSystem(const Path& file);

// Those that it loads from outside the system's folders. Empty for a script, a static program, or
// a system without ldd.
std::vector<Path> OwnLibrariesOf(const BenchmarkProgram& program);

// Adds to a list with colons, and keeps what the user or the policy has put into it.
void AppendToList(std::vector<std::string>& variables, const std::string& name,
                  const std::string& item);

// Makes the loader look in these folders first.
void PreferLibrariesIn(std::vector<std::string> folders, BenchmarkProgram& program);

// Such as "gcc 12.2.0", from the marks that compilers leave in the file. Empty if there is none.
std::string CompilersOf(const Path& file);

}  // namespace spikebench
