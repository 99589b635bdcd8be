#include "tool/verdict/traces.h"

#include <algorithm>
#include <cmath>

#include "support/text.h"
#include "tool/verdict/sequential_test.h"

namespace spikebench {
namespace {

// Identical programs have moved nothing. Where their pages lie can explain a few percent, but more
// comes from something that a trace does not see, such as the program's name.
constexpr double kMostLuckOfIdenticalPrograms = 1.1;

// A trace of both sides is the base's observation, and one of the new side alone is its own.
const CodeTrace* TraceOf(const Observations& seen, size_t side) {
  for (const Observation& one : seen) {
    if (one.trace && one.side == side) return &*one.trace;
  }
  return nullptr;
}

}  // namespace

Sameness SamenessOfSides(const Observations& seen) {
  const CodeTrace* trace = TraceOf(seen, 0);
  return trace == nullptr ? Sameness::kUnknown : trace->sameness;
}

// It is as long as the longest run, so that it meets the same rare costs.
NextRound TracedRound(const RowState& state, const Observations& seen, Seats seats) {
  SamplingMode mode{.sharing = Sharing::kTraced, .in_order = state.in_order};
  for (const Observation& one : seen) mode.length_s = std::max(mode.length_s, one.mode.length_s);
  return {Need::kUrgent, mode, seats};
}

void RecogniseMovedCode(RowState& state, const Row& row, const Observations& seen,
                        double threshold) {
  Estimate& estimate = state.estimate;
  if (!estimate.ratio || !row.sides[0].runs) return;
  const Ratio& ratio = *estimate.ratio;
  const Sameness sameness = SamenessOfSides(seen);
  estimate.has_identical_sides =
      row.has_identical_programs && sameness != Sameness::kDifferent && !state.stands_out;
  const Change change = Classify(ratio, threshold);
  const bool has_changed = change == Change::kSlower || change == Change::kFaster;
  const bool is_suspect =
      change == Change::kInconclusive && ratio.value >= kSuspectRatio &&
      (row.has_identical_programs || state.sides[1].samples.size() >= kFewestPairs);
  // The time of a wait or of a device comes from more than the code that can be traced.
  const bool is_all_code =
      state.kind != BenchmarkKind::kWaiting && !HasPart(row.Name(), "manual_time");
  const bool is_hopeless = row.has_identical_programs && change == Change::kInconclusive &&
                           state.sides[1].samples.size() >= 3 * kFewestPairs && ratio.low > 0 &&
                           ratio.high > kMostLuckOfIdenticalPrograms;
  if (!(has_changed && is_all_code) && !is_hopeless &&
      !(is_suspect && (is_all_code || row.has_identical_programs)))
    return;
  const CodeTrace* trace = TraceOf(seen, 0);
  if (trace == nullptr) state.next = TracedRound(state, seen, Seats::kBoth);
  if (trace != nullptr && sameness == Sameness::kUnknown && change == Change::kSlower &&
      !row.has_identical_programs)
    state.note = "The gate could not tell whether a slower benchmark's code has only moved, as " +
                 trace->detail + ".";
  if (is_hopeless && sameness == Sameness::kSame && ratio.low < 1) {
    estimate.note = "it is too noisy to decide, but both sides run the same code on the same data";
    state.next = {};
  }
  const bool is_luck =
      !row.has_identical_programs ||
      (has_changed && std::abs(std::log(ratio.value)) < std::log(kMostLuckOfIdenticalPrograms));
  if (sameness != Sameness::kSame || !is_luck) return;
  estimate.moved = true;
  state.next = {};
}

std::string DescribeAvx512(const Observations& seen) {
  const CodeTrace* trace = TraceOf(seen, 1);
  if (trace == nullptr || trace->detail.empty())
    return "its AVX2 code was counted, but it runs AVX-512";
  return "it may run AVX-512, and cannot be traced: " + trace->detail;
}

std::optional<bool> RunsAvx512(const Row& row, const Observations& seen) {
  if (!row.has_avx512) return false;
  if (row.IsSelfContained()) {
    // Its vector code is that of the best instruction set, unless its name says another.
    if (row.Name().find("/isa:") != std::string::npos) return HasPart(row.Name(), "isa:avx512");
    return std::ranges::any_of(seen, [](const Observation& one) {
      return one.IsTimed() && TallyOf(one.result.samples.front()).lanes != 1;
    });
  }
  for (const size_t side : {1U, 0U}) {
    if (const CodeTrace* trace = TraceOf(seen, side)) return trace->runs_avx512;
  }
  return std::nullopt;
}

}  // namespace spikebench
