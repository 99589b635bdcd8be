#include "tool/verdict/sequential_test.h"

#include <algorithm>
#include <cmath>

namespace spikebench {
namespace {

constexpr int kInterimTests = 10;
constexpr double kMostLastingLuck = 0.01;

// Some luck lasts a whole run, such as where a program's pages lie in memory, and enough pairs
// would prove it. So a change counts only once its interval has left a third of the threshold
// behind.
Ratio AllowingForLastingLuck(Ratio ratio, double threshold) {
  const double luck = 1 + std::min(threshold / 3, kMostLastingLuck);
  if (ratio.value > 1 + threshold && ratio.low <= luck) ratio.low = std::min(ratio.low, 1.0);
  if (ratio.value < 1 / (1 + threshold) && ratio.high >= 1 / luck)
    ratio.high = std::max(ratio.high, 1.0);
  return ratio;
}

}  // namespace

TestResult TestInSequence(std::span<const double> log_ratios, const TestRules& rules) {
  // The row's share is divided equally among its interim tests and a last one.
  const double tail = rules.error_share / (kInterimTests + 1);
  const auto interval = [&](size_t pairs, double of_tail) {
    return SignedRankInterval(
        {log_ratios.begin(), log_ratios.begin() + static_cast<ptrdiff_t>(pairs)}, of_tail);
  };
  // Calling a benchmark the same is no alarm, so this error is not shared among the benchmarks. It
  // is the chance that the fewest pairs all fall on one side.
  const double tail_of_same = std::max(tail, std::exp2(-static_cast<double>(rules.fewest_pairs)));
  const double limit = 1 + rules.threshold;
  auto next_alarm = static_cast<size_t>(std::ceil(-std::log2(tail)));
  size_t next_same = rules.fewest_pairs;
  int tests = 0;
  for (size_t pairs = 1; pairs <= log_ratios.size(); ++pairs) {
    if (pairs == next_same) {
      next_same += next_same / 4;
      // Under heavy noise, a lucky start can put the upper end alone near 1.
      const Ratio ratio = interval(pairs, tail_of_same);
      if (ratio.high <= limit && ratio.low >= 1 / (limit * limit) && ratio.value >= 1 / limit)
        return {ratio, false, tests};
    }
    if (pairs < next_alarm) continue;
    next_alarm += next_alarm / 2;
    const Ratio ratio = AllowingForLastingLuck(interval(pairs, tail), rules.threshold);
    const Change change = Classify(ratio, rules.threshold);
    const bool is_near_limit = change == Change::kSlower && ratio.low <= rules.accepted_ratio &&
                               rules.accepted_ratio < ratio.high;
    if (++tests == kInterimTests || (change != Change::kInconclusive && !is_near_limit))
      return {ratio, false, tests};
  }
  Ratio ratio = AllowingForLastingLuck(interval(log_ratios.size(), tail), rules.threshold);
  // Only its lower end can raise an alarm.
  if (log_ratios.size() >= rules.fewest_pairs && ratio.low <= 1 && ratio.high >= 1)
    ratio.high = std::max(interval(log_ratios.size(), tail_of_same).high, 1.0);
  return {ratio, true, tests};
}

}  // namespace spikebench
