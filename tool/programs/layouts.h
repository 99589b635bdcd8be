// Links a program again, with its code and data at other addresses.
#pragma once

#include "tool/programs/benchmark_program.h"

namespace spikebench {

// A round's layout is a number. Modulo the first of these it gives the place in a cache line, and
// modulo the second the link. The stack and the heap follow the whole number.
inline constexpr size_t kAlignments = 4;
inline constexpr size_t kLinkLayouts = 8;

// A stand-in for each layout, or only for each alignment where linking is slow. The libraries that
// the build has made are linked again too. Throws UserError with the reason why it cannot.
std::vector<BenchmarkProgram> LinkLayouts(const Build& build);

// For a program that cannot be linked again. Where a file's pages lie in memory can make it 5%
// slower for as long as they stay there, and each copy has other pages. None if it is too large, is
// a script, or does not run as a copy.
std::vector<BenchmarkProgram> CopyLayouts(const Build& build);

}  // namespace spikebench
