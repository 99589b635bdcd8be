// The test of one figure's pairs, of which each was taken in some layout.
#pragma once

#include "tool/verdict/sequential_test.h"

namespace spikebench {

struct PairInLayout {
  double log_ratio = 0;
  size_t layout = 0;
};

// As TestInSequence(), but a change counts only if it holds across the layouts.
TestResult TestAcrossLayouts(const std::vector<PairInLayout>& pairs, TestRules rules);

}  // namespace spikebench
