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

// Adds only the part of its GPU code, if the folder has counts of any. Returns why it cannot.
std::string PlanGpuCode(Plan& plan, const ProgramUnderTest& tested, const Path& folder);

}  // namespace spikebench
