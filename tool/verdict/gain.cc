#include "tool/verdict/gain.h"

#include <algorithm>
#include <cmath>

namespace spikebench {

Ratio EstimateGain(const std::vector<double>& log_gains, double noise) {
  const Ratio gain = SignedRankInterval(log_gains, 0.025);
  if (log_gains.size() >= kLeastPairsOfAGain) return gain;
  // Processes can differ by more than the turns within each do.
  const auto [least, most] = std::ranges::minmax(log_gains);
  const double factor = std::max(1 + noise, std::exp(most - least));
  return {gain.value, gain.value / factor, gain.value * factor};
}

bool IsRealGain(const Ratio& gain) {
  constexpr double kLuckOfAProcess = 0.03;
  const Change change = Classify(gain, kLuckOfAProcess);
  return change == Change::kSlower || change == Change::kFaster;
}

}  // namespace spikebench
