// The benchmarks: every kernel across sizes and further axes.
#pragma once

#include <string>
#include <vector>

#include "catalogue/catalogue.h"
#include "catalogue/pick.h"

namespace spikebench {

// Changes when a benchmark's name comes to mean other work, which makes old times incomparable.
inline constexpr int kWorkloadVersion = 1;

enum class Timer : uint8_t { kCpu, kReal, kManual };

struct BenchmarkCase {
  const KernelRecord* kernel = nullptr;
  size_t neurons = 0;
  Tuning tuning;
  std::string axes;  // Those after the size, such as "/t:2".
  Timer timer = Timer::kCpu;
  std::string registered_name;
  std::string name;         // With the suffix that the library adds for the timer.
  std::string unavailable;  // Why it cannot run here; empty if it can.
};

// Includes the cases that cannot run here. Throws UserError for a pick that is wrong or empty.
std::vector<BenchmarkCase> PickCases(const Catalogue& catalogue, const Pick& pick);

// Those that can run. Throws UserError if none can, or if a size that was asked for does not fit.
std::vector<BenchmarkCase> RunnableCases(const std::vector<BenchmarkCase>& cases, const Pick& pick);

}  // namespace spikebench
