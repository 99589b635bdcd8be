// Plans and logs of a program that does not exist.
#pragma once

#include <cmath>

#include "tests/tool/simulated_run.h"

namespace spikebench {

// Rows called b0, b1 and so on, each to be compared in pairs.
inline Plan MadeUpPlan(size_t rows, const RunSettings& settings = {}) {
  Build build;
  for (size_t i = 0; i < rows; ++i) {
    const std::string name = "b" + std::to_string(i);
    build.listing.benchmarks.push_back({.name = name, .registered_name = name, .position = i});
  }
  Plan plan{.policy = settings.policy};
  for (Row& row :
       AddPart(plan, {.sources = {"base", "new"}}, {InvocationsOf(build), InvocationsOf(build)}))
    row.methods = {Method::kPairs};
  DividePlan(plan, settings);
  return plan;
}

// Gives the microseconds of an iteration of a row on a side, or nothing for a crash.
using Behaviour =
    std::function<std::optional<double>(size_t row, size_t side, const SamplingMode&)>;

inline Log MadeUpLog(const Plan& plan, const Behaviour& behaviour, int threads = 1) {
  return Simulate(plan, [&](size_t row, const NextRound& next) {
    const std::string& name = plan.rows[row].Name();
    Observations round;
    for (const size_t side : SidesOf(next.seats)) {
      Observation& one = round.emplace_back(
          Observation{.side = side, .mode = next.mode, .position = next.mode.in_order ? row : 0});
      const std::optional<double> time_us = behaviour(row, side, next.mode);
      const double time_ns = 1e3 * time_us.value_or(1);
      const double iterations = std::ceil(1e9 * next.mode.length_s / time_ns);
      one.result = time_us ? Benchmark{.name = name, .samples = {{time_ns, time_ns, iterations}}}
                           : FailedBenchmark(name, "crashed");
      one.result.threads = threads;
      one.usage.wall_s =
          2e-9 * time_ns * iterations * (next.mode.sharing == Sharing::kTogether ? 2 : 1);
    }
    return round;
  });
}

inline Comparison JudgeMadeUp(size_t rows, const Behaviour& behaviour,
                              const RunSettings& settings = {}) {
  const Plan plan = MadeUpPlan(rows, settings);
  return Judge(plan, MadeUpLog(plan, behaviour));
}

}  // namespace spikebench
