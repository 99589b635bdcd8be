// What one neuron update costs. docs/counting.md states the rule.
#pragma once

#include <cstddef>
#include <cstdint>

#include "support/precision.h"

namespace spikebench {

// How a kernel gets a model's voltage-dependent rates and its other exponentials. kReduced steps
// the model's reduced form, whose exponentials are those of kFastMath.
enum class RateMethod : uint8_t {
  kExact,
  kSharedExp,
  kFastMath,
  kReduced,
  kTable,
  kPiecewise,
  kPacked
};

struct Operations {
  int additions = 0;
  int multiplications = 0;
  int divisions = 0;
  int exponentials = 0;
  int fusions = 0;     // The additions that share an instruction with a multiplication.
  int selections = 0;  // Comparisons, choices and the like: instructions, but no FLOPs.
  int lookups = 0;
};

struct Work {
  double flops = 0;
  double bytes = 0;
};

// The FLOPs of the project's own polynomial exponential, which is what any exp counts as.
int FlopsPerExp(Precision precision);

int Flops(const Operations& operations, Precision precision);

// A sweep reads the state and the current and writes the state; every step writes a spike bit.
double BytesPerUpdate(size_t variables, Precision precision, int steps_per_sweep);

}  // namespace spikebench
