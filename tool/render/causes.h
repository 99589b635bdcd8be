// Why a benchmark has become slower, for people and for programs.
#pragma once

#include "tool/results/json.h"
#include "tool/verdict/comparison.h"

namespace spikebench {

// The functions that grew, what else is known, and the commands that run it. Empty unless the
// finding is a slowdown that was looked into.
std::vector<std::string> CauseLines(const Finding& finding);

// As Explain(), and then the function that grew most, if one did.
std::string ExplainWithCause(const Finding& finding);

void AddDiagnosis(Json& row, const Finding& finding);

}  // namespace spikebench
