// Checks the suite's counted bytes against the traffic of a simulated cache.
#pragma once

#include "support/benchmark_id.h"
#include "support/files.h"

namespace spikebench {

// The bytes that one update of a single-threaded step reads from memory and writes back, by
// Callgrind's model of a cache that is far too small for the population. Throws UserError.
double SimulatedBytesPerUpdate(const Path& suite, BenchmarkId id);

}  // namespace spikebench
