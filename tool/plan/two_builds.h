// Plans the comparison of two builds of one or several programs, for `gate`, `bisect` and
// `profile`.
#pragma once

#include "tool/plan/plan.h"

namespace spikebench {

// A program that only one build has comes with no file on the other side.
struct ProgramPair {
  std::string name;
  Build base;
  Build now;
};

// Throws UserError if a program is no benchmark program, or if no benchmark is selected.
Plan PlanTwoBuilds(std::vector<ProgramPair> programs, const RunSettings& settings);

}  // namespace spikebench
