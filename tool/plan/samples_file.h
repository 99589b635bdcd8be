// samples.jsonl: a run's plan and log, from which its verdict can be made again. docs/gate.md
// describes the format.
#pragma once

#include "tool/plan/log.h"

namespace spikebench {

inline constexpr const char* kSamplesFile = "samples.jsonl";

// It leaves out how the programs are built and run, since CI publishes such files.
void WriteSamples(const Path& file, const Plan& plan, const Log& log);

// Throws UserError if the file is damaged, cut short, or from a later release.
RecordedRun ReadSamples(const Path& file);

}  // namespace spikebench
