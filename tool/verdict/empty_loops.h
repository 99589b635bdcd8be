// Recognises a benchmark whose work the compiler has removed.
#pragma once

#include "tool/verdict/match.h"

namespace spikebench {

enum class Emptiness : uint8_t {
  kNone,
  kDoubtful,  // It has become as quick as a bare loop, which only a count tells from a single load.
  kEmptied,
  kOnBothSides
};

// Whether it does nothing but count its iterations.
bool IsBareLoop(const InstructionCount& count);

Emptiness EmptinessOf(const Benchmark& base, const Benchmark& now, const Estimate& estimate);

}  // namespace spikebench
