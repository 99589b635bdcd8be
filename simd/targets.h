// The instruction sets that the simd back end is compiled for.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace spikebench {

// The name in a benchmark's `isa:` axis, for one of Highway's target bits.
std::string IsaName(int64_t target);

// Those that were compiled and that this machine runs, best first. The environment variable
// SPIKEBENCH_MAX_ISA makes it a machine with none better than that.
std::vector<int64_t> UsableTargets();
std::vector<std::string> UsableIsas();

}  // namespace spikebench
