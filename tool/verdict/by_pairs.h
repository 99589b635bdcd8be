// What a row's pairs say, and which pairs it needs next.
#pragma once

#include "tool/verdict/failures.h"
#include "tool/verdict/probes.h"

namespace spikebench {

// Fills in the state's sides, estimate and next round. Its kind must be known. For a gain, the
// ratio is of the updates in a second.
void AssessPairs(RowState& state, const Row& row, const Observations& seen, const Policy& policy,
                 const Failures& failures, const Probed& probed);

}  // namespace spikebench
