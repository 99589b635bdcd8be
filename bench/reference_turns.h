// A benchmark takes short turns with its parent and with its roofs, so that all meet the same
// noise.
#pragma once

#include <map>
#include <string>

#include "catalogue/cases.h"

namespace spikebench {

// Returns those of kReferenceCounters that apply. `trial` is the benchmark's, and has been checked.
// If `other` names a benchmark, that takes the place of the parent.
std::map<std::string, double> MeasureReferences(const Catalogue& catalogue,
                                                const BenchmarkCase& benchmark, Trial& trial,
                                                bool with_drift, const std::string& other);

}  // namespace spikebench
