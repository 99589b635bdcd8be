// Whether two builds ran the same code on the same data, apart from addresses.
#pragma once

#include "tool/programs/coverage.h"
#include "tool/programs/machine_code.h"
#include "tool/results/results.h"

namespace spikebench {

// The program, and each of its libraries.
using CodePairs = std::vector<BothSides<const MachineCode*>>;

// Empty if there is none. Throws UserError if that cannot be told.
std::string FirstDifference(const CodePairs& files, const BothSides<Coverage>& coverage);

}  // namespace spikebench
