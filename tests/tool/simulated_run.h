// A sampler with no process and no clock, which gives the real verdict the rounds that it asks for.
#pragma once

#include <functional>

#include "tool/verdict/judge.h"

namespace spikebench {

// The observations of one round of a row, the base's first; none if there is no such round.
using RoundSource = std::function<Observations(size_t row, const NextRound& next)>;

// Optional rounds end once the rounds' own times add up to the policy's budget, on two cores.
inline Log Simulate(const Plan& plan, const RoundSource& source) {
  Log log(plan);
  double left_s = OptionalSeconds(plan.policy, static_cast<double>(plan.rows.size()));
  std::vector<bool> is_over(plan.rows.size());
  while (std::ranges::count(is_over, false) > 0) {
    for (size_t row = 0; row < plan.rows.size(); ++row) {
      if (is_over[row]) continue;
      const NextRound next = Assess(plan.rows[row], log.rows[row], plan.policy).next;
      is_over[row] = next.need > (left_s > 0 ? Need::kIfThereIsTime : Need::kRequired);
      for (size_t i = 0; i < next.rounds && !is_over[row]; ++i) {
        // No trace excuses a row here.
        Observations round = {{.mode = next.mode, .trace = CodeTrace{Sameness::kDifferent}}};
        if (next.mode.sharing != Sharing::kTraced) round = source(row, next);
        is_over[row] = round.empty();
        ++log.rounds;
        for (Observation& one : round) {
          // Both sides' times span a round that they share, and that takes one core of the two.
          left_s -= one.usage.wall_s / (one.mode.cores == Cores::kOneOfSeveral ? 4 : 1);
          one.round = log.rounds;
          log.rows[row].push_back(std::move(one));
        }
      }
    }
  }
  return log;
}

}  // namespace spikebench
