#include "tool/verdict/row_state.h"

#include <algorithm>
#include <cmath>

#include "support/text.h"
#include "tool/verdict/by_counts.h"
#include "tool/verdict/by_pairs.h"
#include "tool/verdict/pairs.h"
#include "tool/verdict/sequential_test.h"

namespace spikebench {
namespace {

constexpr double kSecondsOfASlice = 0.002;
constexpr double kSecondsOfASample = 0.1;
constexpr double kCountsRepeatWithin = 0.003;

class RowAssessment {
 public:
  RowAssessment(const Row& row, const Observations& seen, const Policy& policy)
      : row_(row),
        seen_(seen),
        policy_(policy),
        failures_(ReadFailures(row, seen, policy)),
        has_base_(row.sides[0].runs && !failures_.outcomes[0]) {}

  RowState Run() && {
    for (const size_t side : {0U, 1U}) state_.sides[side] = LatestOf(side);
    state_.own = state_.sides[1];
    // What never gives a time may still leave something that a later benchmark needs.
    state_.runs_apart = failures_.runs_apart && !failures_.outcomes[0] && !failures_.outcomes[1];
    state_.next = failures_.retry;
    const auto& [base, now] = row_.sides;
    if (!now.runs && base.count && now.count)
      state_.estimate = EstimateByCounts(*base.count, *now.count);
    const bool can_run = now.runs && !failures_.outcomes[1];
    if (can_run && Probe() && TakeSamples(row_.samples, Seats::kNew)) Compare();
    for (const size_t side : {0U, 1U}) {
      if (!failures_.breaks_down[side])
        state_.safe_length_s[side] = !can_run || probed_.may_run_long ? 1e9 : probed_.length_s;
    }
    state_.has_lost_its_time = failures_.outcomes[1] &&
                               state_.sides[0].outcome == Outcome::kFailed &&
                               !PairsOf(row_, seen_).empty();
    if (!can_run) return state_;
    state_.is_unreached =
        state_.next.need != Need::kNothing && (state_.sides[1].outcome != Outcome::kTimed ||
                                               (has_base_ && state_.sides[0].samples.empty()));
    if (state_.next.need != Need::kNothing && !state_.estimate.ratio) {
      state_.estimate.note = "the budget ended before it was compared";
      state_.estimate.method = Method::kPairs;
    }
    return state_;
  }

 private:
  // A side that ran and later broke down keeps its time, and so does one that is stored.
  [[nodiscard]] Benchmark LatestOf(size_t side) const {
    const Invocation& invocation = row_.sides[side];
    const std::optional<Benchmark>& outcome = failures_.outcomes[side];
    if (outcome && (side == 1 || (failures_.outcomes[1] && !invocation.known))) return *outcome;
    if (invocation.known) return *invocation.known;
    const Observation* latest = nullptr;
    for (const Observation& one : seen_) {
      if (one.side == side && one.IsTimed() && one.turns.empty()) latest = &one;
    }
    if (latest == nullptr)
      return outcome.value_or(
          Benchmark{invocation.benchmark.name, Outcome::kSkipped, "the budget ended"});
    Benchmark benchmark = latest->result;
    benchmark.samples = {SampleOf(row_, *latest)};
    benchmark.spread.reset();
    return benchmark;
  }

  // This and the next few return true once they have what they need, and else say what that is.
  bool Ask(const NextRound& next) {
    state_.next = next;
    return false;
  }

  bool Probe() {
    if (row_.IsSelfContained()) {
      probed_.length_s = kSecondsOfASlice;
      const bool lacks_base = has_base_ && !row_.sides[0].known && state_.sides[0].samples.empty();
      const bool lacks_new = has_base_ && row_.samples == 0 && state_.sides[1].samples.empty();
      return !(lacks_base || lacks_new) ||
             Ask({Need::kFirst, {.is_probe = true}, Seats::kBoth, 0, 1, kFewestPairsInTurns});
    }
    probed_ = ProbeLength(row_, seen_, has_base_);
    if (probed_.next.need == Need::kNothing) return true;
    probed_.next.mode = failures_.Working(probed_.next.mode);
    probed_.next.least_rounds = row_.methods.empty() ? 1 : kFewestPairs + row_.PairsInALongRun();
    return Ask(probed_.next);
  }

  bool FindKind() {
    const auto [kind, doubt] = KindOf(row_, seen_);
    state_.kind = kind;
    return !doubt || failures_.needs_earlier || failures_.outcomes[0] ||
           Ask({Need::kFirst, *doubt, has_base_ ? Seats::kBoth : Seats::kNew, 1, 1, kFewestPairs});
  }

  // A program's author runs all its benchmarks in one process, and one may need what another
  // leaves.
  bool TakeSamples(size_t wanted, Seats seats) {
    if (wanted == 0) return true;
    const SamplingMode mode{.length_s = probed_.may_run_long ? kSecondsOfASample : probed_.length_s,
                            .in_order = !row_.IsSelfContained()};
    size_t fewest = wanted;
    for (size_t side = seats == Seats::kBoth ? 0 : 1; side < 2; ++side) {
      std::vector<Sample> samples;
      for (const Observation& one : seen_) {
        if (one.side == side && one.IsTimed() && one.mode == mode && samples.size() < wanted)
          samples.push_back(SampleOf(row_, one));
      }
      fewest = std::min(fewest, samples.size());
      if (!samples.empty()) state_.sides[side].samples = std::move(samples);
    }
    state_.own = state_.sides[1];
    // In rounds, a noisy moment touches one sample of many benchmarks, and not all samples of one.
    return fewest == wanted || Ask({Need::kFirst, mode, seats, 1 + static_cast<double>(fewest), 1,
                                    wanted - fewest, fewest});
  }

  [[nodiscard]] std::string WhyUncounted() const {
    for (const Invocation& side : row_.sides) {
      if (!side.benchmark.why_uncounted.empty()) return side.benchmark.why_uncounted;
    }
    if (HasPart(row_.Name(), "manual_time")) return "it is timed by hand";
    return state_.kind >= BenchmarkKind::kWaiting ? Describe(state_.kind) : "";
  }

  // Without iterations to follow, a count is taken twice where it might not repeat.
  std::optional<InstructionCount> CountOfSide(size_t side, double iterations) {
    if (!WhyUncounted().empty()) return InstructionCount{.absence = WhyUncounted()};
    std::vector<InstructionCount> counts;
    for (const Observation& one : seen_) {
      if (one.side == side && one.count) counts.push_back(*one.count);
    }
    if (!counts.empty() &&
        (!counts.back().absence.empty() || iterations > 0 || row_.IsSelfContained()))
      return counts.back();
    if (counts.size() > 1) {
      const bool repeats =
          std::abs(counts[1].instructions / counts[0].instructions - 1) <= kCountsRepeatWithin;
      return repeats ? counts[0] : InstructionCount{.absence = "its count differs from run to run"};
    }
    if (iterations == 0)
      iterations = counts.empty() ? (row_.IsSelfContained() ? 1 : 0) : counts[0].iterations;
    Ask({.need = Need::kRequired,
         .mode = {Sharing::kCounted},
         .seats = side == 0 ? Seats::kBase : Seats::kNew,
         .sample = counts.size(),
         .iterations = iterations});
    return std::nullopt;
  }

  // Returns false if the next method is to be tried.
  bool ByCounts() {
    std::optional<InstructionCount> base = row_.sides[0].count;
    if ((!base || base->absence.empty()) && !FindKind()) return true;
    if (!base) base = CountOfSide(0, 0);
    if (!base) return true;
    const std::optional<InstructionCount> now =
        base->absence.empty() ? CountOfSide(1, base->iterations) : base;
    if (now) state_.estimate = EstimateByCounts(*base, *now);
    return !now || state_.estimate.ratio;
  }

  bool ByPairs() {
    if (!has_base_) return false;
    if (FindKind()) AssessPairs(state_, row_, seen_, policy_, failures_, probed_);
    if (row_.samples == 0) state_.own = state_.sides[1];
    return true;
  }

  // A stored row goes on to its next method. Any other is judged by the pairs that it has.
  bool EndsWithTheBase(const std::string& cause) {
    const bool is_stored = row_.sides[0].known.has_value();
    if (!is_stored && row_.methods == std::vector{Method::kPairs}) {
      state_.kind = KindOf(row_, seen_).first;
      AssessPairs(state_, row_, seen_, policy_, failures_, probed_);
      state_.next = {};
    }
    state_.estimate.note = "a later run of the base gave no time: " + cause;
    if (is_stored)
      state_.note = "The baseline's program gave no time for some benchmarks: " + cause + ".";
    return !is_stored;
  }

  void Compare() {
    state_.estimate = {.note = "the baseline's program cannot run it", .method = Method::kPairs};
    if (row_.saves_a_count && FindKind()) state_.count = CountOfSide(1, 0);
    if (state_.sides[0].outcome != Outcome::kTimed) return;
    if (const auto& lost = failures_.outcomes[0]; lost && EndsWithTheBase(lost->message)) return;
    for (const Method method : row_.methods) {
      if (method == Method::kPairs && ByPairs()) return;
      if (method == Method::kCounts && ByCounts()) return;
      if (method != Method::kStored) continue;
      state_.estimate = {};
      TakeSamples(row_.samples_if_stored, row_.sides[0].known ? Seats::kNew : Seats::kBoth);
    }
  }

  const Row& row_;
  const Observations& seen_;
  const Policy& policy_;
  Failures failures_;
  bool has_base_;
  Probed probed_;
  RowState state_;
};

}  // namespace

RowState Assess(const Row& row, const Observations& seen, const Policy& policy) {
  return RowAssessment(row, seen, policy).Run();
}

}  // namespace spikebench
