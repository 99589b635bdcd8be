// What a process of the suite measures beyond a benchmark's time, when the tool asks it to.
#pragma once

#include <array>

namespace spikebench {

// This is a variable and not a flag, so that an older build of the suite ignores it. With any
// value, a benchmark takes turns with its parent and its roofs. With kAndDrift it also follows its
// spikes through a long run.
inline constexpr const char* kReferencesVariable = "SPIKEBENCH_RIVALS";
inline constexpr const char* kAndDrift = "and_drift";

// docs/counting.md defines these counters. A row has only those that were measured.
inline constexpr const char* kGain = "gain";
inline constexpr const char* kGainNoise = "gain_noise";
inline constexpr const char* kComputeShare = "compute_share";
inline constexpr const char* kMemoryShare = "memory_share";
inline constexpr const char* kDrift = "drift_ms";
inline constexpr std::array kReferenceCounters = {kGain, kGainNoise, kComputeShare, kMemoryShare,
                                                  kDrift};

// A long iteration is timed only once by the library, so the tool takes this time if it is less.
inline constexpr const char* kQuickestTurn = "quickest_turn_ns";

}  // namespace spikebench
