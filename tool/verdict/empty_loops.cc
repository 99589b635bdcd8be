#include "tool/verdict/empty_loops.h"

#include "support/statistics.h"

namespace spikebench {
namespace {

// Without a loop, only the timer's own cost is left, and is spread over a billion iterations. A
// batch that counts each byte as an iteration is still above both of these.
constexpr double kNsOfNoLoop = 1e-3;
constexpr double kInstructionsOfNoLoop = 0.01;

// A loop that only counts its iterations has a subtraction and a branch.
constexpr double kNsOfABareLoop = 1;
constexpr double kInstructionsOfABareLoop = 2.5;
constexpr double kLeastFall = 10;

// One that sleeps or is timed by hand may show nothing on one of its clocks.
double LongerClock(const Benchmark& benchmark) {
  return std::max(Median(CostsOf(benchmark, {Clock::kReal})),
                  Median(CostsOf(benchmark, {Clock::kCpu})));
}

}  // namespace

Emptiness EmptinessOf(const Benchmark& base, const Benchmark& now, const Estimate& estimate) {
  if (estimate.method == Method::kCounts) {
    const auto& before = estimate.diagnosis.base_instructions;
    const auto& after = estimate.diagnosis.new_instructions;
    if (!before || !after || *after > kInstructionsOfABareLoop) return Emptiness::kNone;
    if (*before < kInstructionsOfNoLoop)
      return *after < kInstructionsOfNoLoop ? Emptiness::kOnBothSides : Emptiness::kNone;
    return *before > kLeastFall * *after ? Emptiness::kEmptied : Emptiness::kNone;
  }
  if (estimate.new_ns >= kNsOfABareLoop) return Emptiness::kNone;
  const double before = LongerClock(base);
  const double after = LongerClock(now);
  if (before < kNsOfNoLoop && after < kNsOfNoLoop) return Emptiness::kOnBothSides;
  if (after >= kNsOfABareLoop || before <= kLeastFall * after) return Emptiness::kNone;
  if (after < kNsOfNoLoop) return Emptiness::kEmptied;
  if (!estimate.new_instructions) return Emptiness::kDoubtful;
  return *estimate.new_instructions <= kInstructionsOfABareLoop ? Emptiness::kEmptied
                                                                : Emptiness::kNone;
}

}  // namespace spikebench
