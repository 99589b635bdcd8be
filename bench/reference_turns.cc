#include "bench/reference_turns.h"

#include <algorithm>
#include <cmath>

#include "kernels/workloads/step/spike_drift.h"
#include "simd/backend.h"
#include "support/error.h"
#include "support/host.h"
#include "support/references.h"
#include "support/statistics.h"
#include "support/stopwatch.h"
#include "support/text.h"

namespace spikebench {
namespace {

// A shared machine's speed changes from one hundredth of a second to the next.
constexpr double kShortestTurnSeconds = 3e-4;
constexpr double kSecondsOfAllRounds = 0.03;
constexpr double kLongTurnSeconds = 0.03;
constexpr size_t kFewestRounds = 3;
constexpr double kNoiseWorthMoreRounds = 0.15;
// After this long, the data that the previous turn left in the caches no longer matters.
constexpr double kLongIterationSeconds = 0.008;

struct Reference {
  Trial* trial = nullptr;
  bool is_long = false;
  std::vector<double> seconds{};  // Of one iteration, in each round.

  // Returns their seconds, by the trial's own timer if it has one.
  [[nodiscard]] double Run(size_t iterations) const {
    const Stopwatch watch;
    double own = 0;
    for (size_t i = 0; i < iterations; ++i) own += trial->Iterate().value_or(0);
    return own > 0 ? own : watch.Seconds();
  }

  void TakeTurn(double least_seconds) {
    if (trial == nullptr) return;
    const double first = Run(1);  // This wakes its threads and refills its caches.
    is_long = first > std::max(kLongIterationSeconds, least_seconds);
    const auto iterations = static_cast<size_t>(least_seconds / std::max(first, 1e-7)) + 1;
    seconds.push_back(is_long ? first : Run(iterations) / static_cast<double>(iterations));
  }
};

// A parent that is wrong has a row of its own to say so.
std::unique_ptr<Trial> ParentTrial(const Catalogue& catalogue, const BenchmarkCase& benchmark) try {
  if (!benchmark.parent) return nullptr;
  BenchmarkId id = benchmark.id;
  id.kernel = *benchmark.parent;
  const std::string stem = ExactPattern(id.workload + "/" + Name(id.kernel) + "/");
  const std::vector<BenchmarkCase> cases =
      SelectCases(catalogue, {.filter = stem.substr(0, stem.size() - 1), .sizes = {id.neurons}});
  const auto axes_of = [](const BenchmarkCase& one) { return one.id.axes; };
  auto parent = std::ranges::find(cases, id.axes, axes_of);
  if (parent == cases.end()) parent = std::ranges::find(cases, Axes(), axes_of);
  if (parent == cases.end() || !parent->unavailable.empty()) return nullptr;
  Tuning tuning = parent->tuning;
  tuning.flush_l2 = benchmark.tuning.flush_l2;
  return parent->make(tuning);
} catch (const std::exception&) {
  return nullptr;
}

std::unique_ptr<Trial> NamedTrial(const Catalogue& catalogue, const std::string& name) {
  const std::optional<BenchmarkId> id = ParseBenchmarkId(name);
  if (!id || id->OfMachine()) throw UserError("--rival takes the name of a kernel's benchmark");
  const Selection selection{.filter = ExactPattern(name), .sizes = {id->neurons}};
  const BenchmarkCase reference =
      RunnableCases(SelectCases(catalogue, selection), selection).front();
  return reference.make(reference.tuning);
}

// How many times the reference's rate of this work the kernel reached in each round, as logarithms.
std::vector<double> LogRatios(const Reference& kernel, const Reference& reference,
                              double Tally::* work) {
  const double more_work = kernel.trial->TakeTally().*work / reference.trial->TakeTally().*work;
  std::vector<double> ratios;
  for (size_t round = 0; round < kernel.seconds.size(); ++round)
    ratios.push_back(std::log(more_work * reference.seconds[round] / kernel.seconds[round]));
  return ratios;
}

}  // namespace

std::map<std::string, double> MeasureReferences(const Catalogue& catalogue,
                                                const BenchmarkCase& benchmark, Trial& trial,
                                                bool with_drift, const std::string& other) {
  std::map<std::string, double> counters;
  if (benchmark.id.OfMachine() || benchmark.backend->over_ranks) return counters;
  const bool is_alone = benchmark.workload->times_kernel_alone;
  if (with_drift && is_alone) counters[kDrift] = SpikeDriftMs(*benchmark.kernel, benchmark.tuning);
  if (2 * benchmark.memory_bytes > AvailableMemoryBytes()) return counters;

  const bool has_roofs = is_alone && !benchmark.backend->on_device;
  const Tally tally = trial.TakeTally();
  const std::array<std::unique_ptr<Trial>, 3> owned = {
      other.empty() ? ParentTrial(catalogue, benchmark) : NamedTrial(catalogue, other),
      has_roofs ? MakeMemoryRoof(tally, trial.HotKernel().reverses_sweep) : nullptr,
      has_roofs ? MakeComputeRoof(tally, benchmark.id.kernel.precision, benchmark.tuning.isa)
                : nullptr};
  if (!owned[0] && !has_roofs) return counters;
  Reference parent{owned[0].get()};
  Reference kernel{&trial};
  Reference memory{owned[1].get()};
  Reference compute{owned[2].get()};
  // The order turns round each time, which cancels a steady change of the machine's speed.
  std::array order = {&parent, &kernel, &memory, &compute};
  const auto is_noisy = [&] {
    return parent.trial != nullptr &&
           MarginOfError(LogRatios(kernel, parent, &Tally::updates)) > kNoiseWorthMoreRounds;
  };
  for (const Stopwatch watch;
       kernel.seconds.size() < kFewestRounds || watch.Seconds() < kSecondsOfAllRounds ||
       (kernel.seconds.size() < 2 * kFewestRounds && is_noisy());
       std::ranges::reverse(order)) {
    for (Reference* reference : order)
      reference->TakeTurn(reference == &memory && kernel.is_long ? kLongTurnSeconds
                                                                 : kShortestTurnSeconds);
  }
  if (kernel.is_long && is_alone) counters[kQuickestTurn] = 1e9 * Minimum(kernel.seconds);
  if (parent.trial != nullptr) {
    const std::vector<double> gains = LogRatios(kernel, parent, &Tally::updates);
    counters[kGain] = std::exp(Median(gains));
    counters[kGainNoise] = std::expm1(MarginOfError(gains));
  }
  if (has_roofs) {
    counters[kMemoryShare] = std::exp(Median(LogRatios(kernel, memory, &Tally::bytes)));
    counters[kComputeShare] = std::exp(Median(LogRatios(kernel, compute, &Tally::flops)));
  }
  return counters;
}

}  // namespace spikebench
