// Makes sure that the two sides of a gate run their own code, and have it in memory alike.
#pragma once

#include <string>
#include <vector>

#include "tool/programs/benchmark_program.h"

namespace spikebench {

inline constexpr const char* kIdenticalSides =
    "the two programs are identical, byte for byte, and so are their libraries";

// A side that would load a shared library from the other's folder is given its own copy. Throws
// UserError if it has none. Returns warnings: of libraries that both load, or of identical sides.
std::vector<std::string> SeparateSides(BenchmarkProgram& base, BenchmarkProgram& now);

// Empty unless the two trees' builds share a compiled file whose sources differ between the trees.
std::string DescribeSharedProduct(const Build& base, const Build& now);

}  // namespace spikebench
