#include "tool/verdict/failures.h"

#include <fmt/format.h>

#include <algorithm>

#include "support/text.h"

namespace spikebench {
namespace {

// The base has had as many tries already. It gets more while they are cheap, so that a fault which
// both sides have now and then is seldom blamed on the change.
constexpr size_t kMostRetries = 64;
constexpr double kSecondsOfRetries = 2;
constexpr size_t kFailuresInARow = 3;
constexpr size_t kMostFailures = 16;

template <class Predicate>
size_t CountRuns(const Observations& seen, size_t side, const Predicate& holds) {
  return static_cast<size_t>(std::ranges::count_if(seen, [&](const Observation& one) {
    return one.side == side && one.IsARun() && std::invoke(holds, one);
  }));
}

bool HasFailed(const Observation& one) {
  return one.IsARun() && one.result.outcome == Outcome::kFailed;
}
bool RanAlone(const Observation& one) {
  return one.mode.sharing == Sharing::kApart && !one.mode.in_order;
}

bool FailAlike(const Benchmark& a, const Benchmark& b) {
  return a.hung ? b.hung : WithoutDigits(a.message) == WithoutDigits(b.message);
}

bool WorksOnlyInOrder(const Observations& seen, size_t side) {
  return CountRuns(seen, side, RanAlone) > 0 &&
         CountRuns(seen, side, [](auto& one) { return RanAlone(one) && one.IsTimed(); }) == 0 &&
         CountRuns(seen, side, [](auto& one) { return one.mode.in_order && one.IsTimed(); }) > 0;
}

// Its first failure, once it has kept failing with the machine to itself.
std::optional<Benchmark> LastingFailure(const Observations& seen, size_t side, bool in_order) {
  const Observation* first = nullptr;
  size_t in_a_row = 0;
  for (const Observation& one : seen) {
    if (one.side != side || !one.IsARun()) continue;
    if (first == nullptr && one.GaveNoTime()) first = &one;
    if ((one.mode.sharing == Sharing::kApart || one.result.hung) &&
        (one.mode.in_order || !in_order))
      in_a_row = one.IsTimed() ? 0 : in_a_row + 1;
  }
  const size_t enough = CountRuns(seen, side, &Observation::IsTimed) > 0 ? kFailuresInARow : 1;
  return in_a_row >= enough ? std::optional(first->result) : std::nullopt;
}

// The first failure of the new side that the base does not share, or shares far more rarely.
const Observation* Unexcused(const Row& row, const Observations& seen, bool needs_earlier) {
  for (const Observation& one : seen) {
    if (one.side == 0 || !HasFailed(one)) continue;
    // Without a base, only a look at its kind ever takes a benchmark out of its order.
    if (!row.sides[0].runs && needs_earlier && RanAlone(one)) continue;
    const auto is_alike = [&](const Observation& other) {
      return HasFailed(other) && FailAlike(one.result, other.result);
    };
    const size_t excuses = CountRuns(seen, 0, is_alike);
    if (excuses == 0 || CountRuns(seen, 1, is_alike) > 4 * excuses + 4) return &one;
  }
  return nullptr;
}

// The base beside itself meets whatever the new side met beside the base.
NextRound RetryAfter(const Observation& failure, const Observations& seen) {
  size_t retries = 0;
  double spent_s = 0;
  for (const Observation& one : seen) {
    if (one.round <= failure.round || one.side != 0 || one.mode != failure.mode) continue;
    ++retries;
    spent_s += std::max(one.usage.wall_s, 1e-3) * static_cast<double>(1 + one.position);
  }
  if (retries < kMostRetries && spent_s < kSecondsOfRetries)
    return {Need::kFirst, failure.mode, Seats::kBaseTwice};
  if (failure.position == 0 || failure.result.hung || CountRuns(seen, 1, RanAlone) > 0) return {};
  return {Need::kFirst, {.length_s = failure.mode.length_s, .is_probe = true}, Seats::kNew};
}

std::string WhenItFails(const Observations& seen) {
  const size_t timed = CountRuns(seen, 1, &Observation::IsTimed);
  if (timed == 0) return "";
  const auto follows = [](const Observation& one) { return one.position > 0; };
  const auto fails_after = [&](const Observation& one) { return follows(one) && HasFailed(one); };
  const size_t failures = CountRuns(seen, 1, HasFailed);
  if (CountRuns(seen, 1, follows) == failures && CountRuns(seen, 1, fails_after) == failures)
    return " (only in a run of the whole program)";
  std::string when;
  if (CountRuns(seen, 1, fails_after) == 0 && CountRuns(seen, 1, follows) == timed)
    when = ", when the gate ran it without the benchmarks before it";
  const auto may_have_met_a_twin = [](const Observation& one) {
    return HasFailed(one) && !one.result.broke_down && one.mode.cores == Cores::kOneOfSeveral;
  };
  if (CountRuns(seen, 1, may_have_met_a_twin) == failures)
    when = R"(; if it needs a file or a port for itself, set "pairing": "alternating")";
  return fmt::format(" (in {} of its {} runs{})", failures, failures + timed, when);
}

}  // namespace

SamplingMode Failures::Working(SamplingMode mode) const {
  if (runs_apart && mode.sharing != Sharing::kApart) {
    mode.sharing = Sharing::kApart;
    mode.cores = std::max(mode.cores, Cores::kOneAlone);
    mode.in_order = mode.in_order && !mode.is_probe;
  }
  mode.in_order = mode.in_order || needs_earlier;
  return mode;
}

Failures ReadFailures(const Row& row, const Observations& seen, const Policy& policy) {
  Failures failures{.runs_apart =
                        !kCanRunInStep || PairingFor(policy, row.Name()) == Pairing::kAlternating};
  if (std::ranges::none_of(seen, &Observation::GaveNoTime)) return failures;
  failures.needs_earlier = WorksOnlyInOrder(seen, 0) || WorksOnlyInOrder(seen, 1);
  for (const Observation& one : seen) {
    if (!one.GaveNoTime() || (failures.needs_earlier && !one.mode.in_order)) continue;
    if (one.mode.in_order && one.result.broke_down) failures.breaks_down[one.side] = true;
    failures.runs_apart = true;
    if (one.mode.sharing == Sharing::kApart) {
      failures.note = fmt::format("a run of the {} gave no time: {}",
                                  one.side == 0 ? "base" : "new side", one.result.message);
    } else if (failures.note.empty()) {
      failures.note =
          "alternated: it failed beside another process of the gate: " + one.result.message;
    }
  }
  auto& [base, now] = failures.outcomes;
  base = LastingFailure(seen, 0, failures.needs_earlier);
  now = LastingFailure(seen, 1, failures.needs_earlier);
  if (const Observation* failure = Unexcused(row, seen, failures.needs_earlier)) {
    now = failure->result;
    now->message += WhenItFails(seen);
    if (row.sides[0].runs && !base) failures.retry = RetryAfter(*failure, seen);
  } else if (now && now->outcome == Outcome::kFailed && !base &&
             CountRuns(seen, 1, HasFailed) < kMostFailures) {
    now.reset();  // The base has failed alike, so more tries must show which fails more often.
  }
  return failures;
}

}  // namespace spikebench
