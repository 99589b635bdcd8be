#pragma once

#include <map>
#include <string>

#include "catalogue/catalogue.h"

namespace spikebench {

// The machine, the build and the workload, as keys for a results file's context.
std::map<std::string, std::string> DescribeContext(const Catalogue& catalogue);

}  // namespace spikebench
