// What a row's failures mean. docs/method.md gives the rules.
#pragma once

#include "tool/verdict/row_state.h"

namespace spikebench {

struct Failures {
  BothSides<std::optional<Benchmark>> outcomes{};  // Set for a side that is to give no time.
  NextRound retry{};  // It may yet excuse the new side's failure, or narrow it down.

  bool runs_apart = false;        // It may want a file, a lock or a port for itself.
  bool needs_earlier = false;     // It needs something that an earlier benchmark leaves behind.
  BothSides<bool> breaks_down{};  // So it must not run before others.
  std::string note{};

  // The nearest mode in which the benchmark works.
  [[nodiscard]] SamplingMode Working(SamplingMode mode) const;
};

Failures ReadFailures(const Row& row, const Observations& seen, const Policy& policy);

}  // namespace spikebench
