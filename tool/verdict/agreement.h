// Holds a benchmark's usual pairs against pairs that are nearer to a plain run of the whole
// program. docs/method.md gives the reasoning.
#pragma once

#include "tool/verdict/pairs.h"

namespace spikebench {

// Noise can mislead one pair, and rarely this many in the same direction.
inline constexpr size_t kPairsThatDepart = 4;

// Whether each of the `others` departs from the usual pairs in one and the same way: in a figure's
// ratio, or in one side's level. `least_tolerance` is a share, which noise in the pairs raises.
bool AllDepart(std::span<const Pair> usual, std::span<const Pair> others,
               const std::vector<Figure>& figures, double least_tolerance);

}  // namespace spikebench
