// The test of one figure's pairs. docs/method.md gives the reasoning.
#pragma once

#include <span>

#include "tool/verdict/comparison.h"

namespace spikebench {

// The fewest that can show two sides to be the same.
inline constexpr size_t kFewestPairs = 8;

// A pair that takes turns is itself the mean of many close comparisons.
inline constexpr size_t kFewestPairsInTurns = 5;

struct TestRules {
  double threshold = 0;
  double error_share = kFalseAlarmsPerRun;
  size_t fewest_pairs = kFewestPairs;
  double accepted_ratio =
      0;  // A slowdown stays open until it is clear which side of this it is on.
};

struct TestResult {
  Ratio ratio;                     // Of the interim test that decided, or else of all pairs.
  bool is_open = true;             // More pairs could change the answer.
  int alarm_tests = 0;             // The interim tests so far that could have called it slower.
  bool depends_on_layout = false;  // It has changed in some layouts, and not across them.
};

// It tests only at fixed numbers of pairs, so that the false-alarm rate of all interim tests
// together is bounded. There must be a pair.
TestResult TestInSequence(std::span<const double> log_ratios, const TestRules& rules);

}  // namespace spikebench
