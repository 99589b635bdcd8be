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

// What a run costs once, which shows where a benchmark has few iterations.
constexpr double kNsOfARun = 3000;
constexpr double kInstructionsOfARun = 30;
constexpr double kMostInstructionsOfTheTimer = 500;

// One that sleeps or is timed by hand may show nothing on one of its clocks.
double LongerClock(const Benchmark& benchmark) {
  return std::max(Median(CostsOf(benchmark, {Clock::kReal})),
                  Median(CostsOf(benchmark, {Clock::kCpu})));
}

}  // namespace

bool IsBareLoop(const InstructionCount& count) {
  static const Pattern of_the_timer(
      "^benchmark::|^std::chrono::|clock_gettime|getrusage|pthread_|^0x");
  double timer = 0;
  for (const auto& [function, instructions] : count.functions)
    timer += of_the_timer.Finds(function) ? instructions : 0;
  if (count.iterations <= 0) return false;
  // A benchmark's own work may have such a name too.
  const double once =
      kInstructionsOfARun + std::min(timer * count.iterations, kMostInstructionsOfTheTimer);
  return count.instructions - once / count.iterations <= kInstructionsOfABareLoop;
}

Emptiness EmptinessOf(const Benchmark& base, const Benchmark& now, const Estimate& estimate) {
  if (estimate.method == Method::kCounts) {
    const auto& before = estimate.diagnosis.base_instructions;
    const auto& after = estimate.diagnosis.new_instructions;
    if (!before || !after || !estimate.is_bare_loop.value_or(false)) return Emptiness::kNone;
    if (std::max(*before, *after) < kInstructionsOfNoLoop) return Emptiness::kOnBothSides;
    return *before > kLeastFall * *after ? Emptiness::kEmptied : Emptiness::kNone;
  }
  const double iterations = now.samples.back().iterations;
  const double bare_ns = kNsOfABareLoop + (now.name.find("/iterations:") != std::string::npos &&
                                                   iterations > 0 && !now.spread
                                               ? kNsOfARun / iterations
                                               : 0);
  if (estimate.new_ns >= bare_ns ||
      (estimate.new_ns >= kNsOfNoLoop && estimate.base_ns <= estimate.new_ns))
    return Emptiness::kNone;
  const double before = LongerClock(base);
  const double after = LongerClock(now);
  if (before < kNsOfNoLoop && after < kNsOfNoLoop) return Emptiness::kOnBothSides;
  if (after >= bare_ns || before <= kLeastFall * after) return Emptiness::kNone;
  if (after < kNsOfNoLoop) return Emptiness::kEmptied;
  if (!estimate.is_bare_loop) return Emptiness::kDoubtful;
  return *estimate.is_bare_loop ? Emptiness::kEmptied : Emptiness::kNone;
}

}  // namespace spikebench
