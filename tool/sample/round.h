// One round: a process for each seat, which runs the benchmarks of some rows.
#pragma once

#include <functional>

#include "tool/plan/log.h"

namespace spikebench {

struct RoundSeat {
  size_t side = 0;
  std::vector<size_t> rows{};  // In the order of its program.
  BenchmarkProgram program{};
  Request request{};
};

struct Round {
  const Plan* plan = nullptr;
  size_t number = 0;
  size_t layout = 0;
  SamplingMode mode{};
  std::vector<RoundSeat> seats{};  // One or two, the base's first.
  size_t first = 0;                // The seat that begins.
  int core = 0;                    // It is the round's own, if the mode keeps to one.

  // Is told the seconds of each benchmark as soon as it has run, where those can be seen.
  std::function<void(double)> on_benchmark{};
};

// What a seat's process did. `usages` and `turns` are for those of its benchmarks that have them.
struct Seen {
  Measured measured{};
  std::vector<Usage> usages{};
  std::vector<Turn> turns{};
};

// Is called again and again. Once the round is over, it returns an entry for each seat.
using RunningRound = std::function<std::optional<std::vector<Seen>>()>;

// The round must outlive what these return.
RunningRound StartInStep(const Round& round);
RunningRound StartApart(const Round& round);
RunningRound StartTurns(const Round& round);

// After this long in one run of that length, a benchmark counts as hung.
double TimeAllowed(const BenchmarkProgram& program, const ListedBenchmark& benchmark,
                   double length_s);

}  // namespace spikebench
