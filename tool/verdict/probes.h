// The first runs of a benchmark, which show for how long and in what company it may run.
#pragma once

#include "tool/verdict/row_state.h"

namespace spikebench {

struct Probed {
  NextRound next{};  // The others are known once this needs nothing.
  double length_s = kOneIterationSeconds;
  bool may_run_long = false;  // With mostly untimed work, a plain run could take hours.
};

// `has_base` says whether the base runs too.
Probed ProbeLength(const Row& row, const Observations& seen, bool has_base);

// By the runs so far. Where these leave a doubt, it gives the mode of a run that would end that.
std::pair<BenchmarkKind, std::optional<SamplingMode>> KindOf(const Row& row,
                                                             const Observations& seen);

// Why the sides cannot share a core; empty if they can.
std::string Describe(BenchmarkKind kind);

}  // namespace spikebench
