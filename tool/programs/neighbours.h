#pragma once

namespace spikebench {

// Marks this process as one that measures, and warns once if another spikebench does so too.
void WarnOfOtherRuns();

}  // namespace spikebench
