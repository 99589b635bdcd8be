#pragma once

#include <vector>

#include "tool/results/read/rows.h"

namespace spikebench {

// Before 1.5, and in CSV, only a suffix marks the row of a statistic. This gives such rows the
// `run_type` and `aggregate` that newer JSON has.
void MarkStatistics(std::vector<FileRow>& rows);

}  // namespace spikebench
