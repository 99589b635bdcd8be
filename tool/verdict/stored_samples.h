// The one estimator for samples that were not measured in pairs.
#pragma once

#include "tool/verdict/match.h"

namespace spikebench {

inline constexpr double kFileThreshold = 0.05;
inline constexpr double kStoredBaselineThreshold = 0.10;

// For two runs of which nothing is known but their rows. docs/method.md gives the interval.
// The policy must outlive it.
Estimator StoredEstimator(const Results& base, const Results& now, const Policy& policy,
                          std::optional<double> usual_threshold, double error_share);

// For samples that each come from their own process. Interference only ever adds time, so a process
// that escaped it speaks for the code.
void UseFastestProcess(Estimate& estimate, const Benchmark& base, const Benchmark& now);

Comparison CompareFiles(const Results& base, const Results& now, const Policy& policy);

}  // namespace spikebench
