#include "analysis/compare/baseline.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/compare/match.h"
#include "analysis/statistics.h"

namespace spikebench {
namespace {

constexpr double kLeastAllowance = 0.03;
constexpr double kLargestAllowance = 0.15;
constexpr size_t kSamplesToShowSpread = 3;

// For how lucky a run's median may have been. Interference only adds time, so the spread below the
// median is the steady measure of it.
double Allowance(const std::vector<double>& times) {
  if (times.size() < kSamplesToShowSpread) return 1 + kLargestAllowance;
  return 1 + std::min(kLeastAllowance + Median(times) / Minimum(times) - 1, kLargestAllowance);
}

// How much slower the machine ran the fixed loops for `now` than for `base`; at least 1.
double MachineSlowdown(const Benchmark& base, const Benchmark& now) {
  double slowdown = 1;
  for (const char* counter : {kComputeCalibration, kMemoryCalibration}) {
    const double before = CounterOf(base, counter).value_or(0);
    if (before > 0) slowdown = std::max(slowdown, CounterOf(now, counter).value_or(0) / before);
  }
  return slowdown;
}

Estimate EstimateAgainstBaseline(const Benchmark& base, const Benchmark& now) {
  Estimate estimate = MedianTimes(base, now);
  const std::vector<double> before = RealTimes(base);
  const std::vector<double> after = RealTimes(now);
  if (Minimum(before) <= 0 || Minimum(after) <= 0) {
    estimate.note = "a time of 0 gives no ratio";
    return estimate;
  }
  const double slowdown = MachineSlowdown(base, now);
  const double ratio = estimate.new_ns / estimate.base_ns;
  // Code is slower only if not one of its processes came near the baseline's median.
  const double low = Minimum(after) / estimate.base_ns / Allowance(before);
  const double high = estimate.new_ns / Minimum(before) * (1 + kLeastAllowance);
  // NOLINTNEXTLINE(readability-suspicious-call-argument): a faster machine is the reverse case.
  estimate.ratio = {ratio, low / slowdown, ratio < 1 ? high * MachineSlowdown(now, base) : high};
  if (low > 1 && low / slowdown <= 1) {
    estimate.note = fmt::format("the machine itself ran {:.0f}% slower", 100 * (slowdown - 1));
  }
  if (CounterOf(now, "throttled").value_or(0) > 0) {
    estimate.ratio->low = std::min(estimate.ratio->low, 1.0);
    estimate.note = "the device was throttled";
  }
  return estimate;
}

}  // namespace

Comparison CompareWithBaseline(const Results& baseline, const Results& now, const Policy& policy) {
  return CompareResults(baseline, now, policy, EstimateAgainstBaseline);
}

}  // namespace spikebench
