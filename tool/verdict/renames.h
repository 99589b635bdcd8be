#pragma once

#include <vector>

#include "tool/plan/policy.h"
#include "tool/verdict/comparison.h"

namespace spikebench {

// Where one missing and one new benchmark differ in a single word, the entry to suggest is a
// rename: a removal would let the new one pass unmeasured.
void SuggestRenames(std::vector<Finding>& findings, const Policy& policy);

}  // namespace spikebench
