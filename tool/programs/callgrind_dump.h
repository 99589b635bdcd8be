// Reads one of the files that Callgrind writes.
#pragma once

#include <optional>
#include <string>

#include "tool/results/counts_file.h"

namespace spikebench {

struct CallgrindDump {
  std::string trigger;  // The function whose call ended this part of the run.
  InstructionCount totals;
};

// Nothing while the file is missing or unfinished. Its names must not be compressed.
std::optional<CallgrindDump> ReadDump(const Path& file);

}  // namespace spikebench
