// Takes rounds for the rows that are still open, and appends what it saw to the log. It holds no
// opinion: the verdict says which rows are open, and what would settle them.
#pragma once

#include "tool/plan/log.h"
#include "tool/plan/program_under_test.h"

namespace spikebench {

struct Limits {
  std::optional<double> budget_s{};  // A hard limit. What is running then is stopped.
  int jobs = 0;
  std::optional<double>
      optional_s{};  // For rounds that are not required, in place of the policy's.
  bool is_quiet = false;
};

// Returns when no row wants a round that the limits allow.
void TakeRounds(const Plan& plan, Log& log, const Limits& limits);

inline Log Measure(const Plan& plan, const RunSettings& settings = {}) {
  Log log(plan);
  TakeRounds(plan, log, {settings.budget_s, settings.jobs});
  return log;
}

// A sample of each benchmark from each of that many processes.
Results MeasureAlone(const ProgramUnderTest& tested, size_t processes,
                     const RunSettings& settings = {});

// A count for each benchmark, or the reason why it has none. It needs Valgrind.
std::map<std::string, InstructionCount> CountAlone(const ProgramUnderTest& tested);

}  // namespace spikebench
