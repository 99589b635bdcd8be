// Finds out why benchmarks have become slower.
#pragma once

#include "tool/verdict/comparison.h"

namespace spikebench {

// Gives each slower finding its causes, and the commands that run it.
void DiagnoseSlower(const Plan& plan, std::vector<Finding>& findings,
                    SteadyClock::time_point limit = SteadyClock::time_point::max());

// Both sides' counts, with simulated misses, from runs of the same length.
std::vector<BothSides<InstructionCount>> CountBothSides(const std::vector<Row>& rows,
                                                        SteadyClock::time_point limit);

}  // namespace spikebench
