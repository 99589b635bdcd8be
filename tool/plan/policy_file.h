#pragma once

#include <string>
#include <vector>

#include "tool/plan/policy.h"

namespace spikebench {

// Keys that the text leaves out keep their values in `defaults`. Throws UserError, naming the key.
Policy ParsePolicy(std::string bytes, const std::string& source, Policy defaults = {});

// Keeps `policy` from being looser than the one before the change.
void HoldToBase(Policy& policy, const Policy& base);

// Whether they judge alike, however they build and run the programs.
bool HaveSameRules(const Policy& a, const Policy& b);

// A line for each setting or entry that one has and the other lacks.
std::vector<std::string> DescribeEdits(const Policy& base, const Policy& now);

}  // namespace spikebench
