// Finds a kernel's best settings by paired comparisons. docs/tuning.md gives the method.
#pragma once

#include "tool/suite/profile/subject.h"
#include "tool/suite/tune/tuning_file.h"

namespace spikebench {

struct SearchResult {
  TunedKernel tuned;
  size_t candidates = 0;
  std::string remark;  // Why the default stays, if it does.
  bool finished = true;
};

// Ends by the deadline. With `exhaustive` it tries every combination, however long that takes.
// Throws KernelFailure if the default settings fail.
SearchResult SearchSettings(const Subject& subject, const std::vector<Knob>& knobs,
                            SteadyClock::time_point deadline, bool exhaustive);

}  // namespace spikebench
