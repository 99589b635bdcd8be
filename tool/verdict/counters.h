// How a benchmark's counters differ between two sides.
#pragma once

#include "tool/plan/policy.h"
#include "tool/results/results.h"

namespace spikebench {

// Those that changed for another reason than the timing, and those that the policy gates and that
// are or may be worse.
std::vector<CounterChange> ChangedCounters(const Benchmark& base, const Benchmark& now,
                                           const Policy& policy);

// Such as "1.2 GB/s -> 980 MB/s". Empty if the benchmark reports no bytes or items per second.
std::string DescribeThroughput(const Benchmark& base, const Benchmark& now);

}  // namespace spikebench
