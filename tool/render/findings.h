// What a run of the suite found, in words.
#pragma once

#include "tool/explain/rungs.h"

namespace spikebench {

// "1.32x", "12.5x", "125x".
std::string FormatTimes(double ratio);

// As above, or "none" if it is within its noise, or "none?" if that noise could hide much.
std::string FormatGain(const Ratio& gain);

// "9216 neurons", "5.76 million neurons".
std::string FormatNeurons(size_t neurons);

// Sentences on the fastest kernels, on which optimisations pay and where, and on their errors.
std::vector<std::string> StateFindings(const std::vector<RungResult>& rungs);

}  // namespace spikebench
