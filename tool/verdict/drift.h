// How far a benchmark has moved over all the saves of its baseline.
#pragma once

#include "tool/verdict/comparison.h"

namespace spikebench {

// Its cost over that at its first save. Nothing without a ratio that has an interval.
std::optional<Ratio> DriftOf(const Finding& finding);

// Whether the earlier saves have changed it, and the whole change stands out from the noise.
bool HasDrifted(const Finding& finding);

// A sentence on those that have drifted past their thresholds; empty if none has.
std::string DescribeCreep(const Comparison& comparison);

}  // namespace spikebench
