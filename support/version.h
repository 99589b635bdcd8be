#pragma once

namespace spikebench {

const char* Version();

// The commit that was built, with "-dirty" after uncommitted edits; "unknown" without git.
const char* Commit();

}  // namespace spikebench
