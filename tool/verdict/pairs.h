// Turns observations into samples, and those of one round into a pair.
#pragma once

#include "tool/plan/log.h"
#include "tool/results/figures.h"

namespace spikebench {

// The one sample that a timed process gives.
Sample SampleOf(const Row& row, const Observation& observation);

struct Pair {
  size_t round = 0;
  SamplingMode mode{};
  BothSides<Sample> samples{};

  // Of a pair in turns: its samples without the turns that met a stall. Otherwise the same.
  BothSides<Sample> trimmed{};

  size_t layout = 0;
};

// One for each round in which both sides gave a time.
std::vector<Pair> PairsOf(const Row& row, const Observations& seen);

// Of the new side's cost over the base's.
double LogRatio(const BothSides<Sample>& samples, const Figure& figure);

}  // namespace spikebench
