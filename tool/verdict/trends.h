// What `history` and the trend page find in the series of a history.
#pragma once

#include <optional>
#include <vector>

#include "tool/plan/policy.h"
#include "tool/results/history_store.h"

namespace spikebench {

// A step or a drift. `from` and `to` are positions in the series.
struct TrendChange {
  const Series* series = nullptr;
  size_t from = 0;
  size_t to = 0;
  bool gradual = false;
  double before = 0;
  double after = 0;
  std::optional<double> ratio{};  // A counter that was 0 or less has none.
};

// A series in which a step of twice its threshold could hide.
struct NoisySeries {
  const Series* series = nullptr;
  double detectable = 0;
};

struct Trends {
  std::vector<TrendChange> changes;  // Times, worst first, and then counters, largest first.
  std::vector<NoisySeries> too_noisy;
};

// The result points into `history`.
Trends FindTrends(const std::vector<Series>& history, const Policy& policy);

}  // namespace spikebench
