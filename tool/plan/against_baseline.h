// Plans the comparison of a program with what is stored of it, each benchmark by the best method
// that it allows.
#pragma once

#include "tool/plan/stored_baseline.h"

namespace spikebench {

// Adds the program's part. With `is_brief`, benchmarks that are not judged by their stored times
// get fewer processes. `folder` holds the baselines. Throws UserError if nothing can be compared or
// run.
void PlanAgainstBaseline(Plan& plan, const ProgramUnderTest& tested, const Stored& stored,
                         const Path& folder, const RunSettings& settings, bool is_brief);

}  // namespace spikebench
