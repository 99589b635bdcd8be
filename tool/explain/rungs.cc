#include "tool/explain/rungs.h"

#include <re2/re2.h>

#include <algorithm>
#include <cmath>

#include "support/references.h"
#include "support/statistics.h"

namespace spikebench {
namespace {

std::optional<double> SpeedUp(const RungResult& rung, const std::vector<const RungResult*>& naive) {
  const auto distance = [&](const RungResult* other) {
    return std::abs(
        std::log(static_cast<double>(other->id.neurons) / static_cast<double>(rung.id.neurons)));
  };
  if (naive.empty()) return std::nullopt;
  const RungResult* nearest = std::ranges::min(naive, {}, distance);
  if (nearest->id.neurons != rung.id.neurons && rung.id.workload != kStep) return std::nullopt;
  return rung.updates_per_ns / nearest->updates_per_ns;
}

// A kernel's speed over its parent's; nothing unless the row took turns with that.
std::optional<Ratio> GainOf(const Benchmark& benchmark) {
  std::vector<double> ratios;
  double variance = 0;
  for (const Sample& sample : benchmark.samples) {
    const double ratio = CounterOf(sample, kGain).value_or(0);
    if (ratio <= 0) continue;
    ratios.push_back(ratio);
    variance += std::pow(CounterOf(sample, kGainNoise).value_or(0), 2);
  }
  if (ratios.empty()) return std::nullopt;
  return EstimateGain(Logarithms(ratios), std::sqrt(variance) / static_cast<double>(ratios.size()));
}

}  // namespace

std::vector<RungResult> RungsOf(const Results& results, const Ceilings& ceilings) {
  const RE2 label("(?s)from (.*?): (.*)");  // The suite labels a row "from PARENT: CHANGE".
  std::vector<RungResult> rungs;
  std::map<std::string, double> drifts;
  for (const Benchmark& row : results.benchmarks) {
    if (!row.id || row.id->OfMachine() || row.outcome != Outcome::kTimed) continue;
    const Tally tally = TallyOf(Quickest(row));
    if (tally.updates <= 0 || Quickest(row).real_ns <= 0) continue;
    rungs.push_back({.benchmark = &row,
                     .id = *row.id,
                     .updates_per_ns = tally.updates / Quickest(row).real_ns,
                     .gain = GainOf(row),
                     .intensity = tally.intensity,
                     .roof = RoofOf(row, ceilings)});
    RE2::FullMatch(row.label, label, &rungs.back().parent, &rungs.back().change);
    if (const auto drift = CounterOf(row, kDrift)) drifts[Name(row.id->kernel)] = *drift;
  }
  const auto family = [](const BenchmarkId& id) {
    return std::tuple(id.workload, id.kernel.model, id.kernel.precision);
  };
  std::map<decltype(family({})), std::vector<const RungResult*>> naive;
  for (const RungResult& rung : rungs) {
    if (rung.Rung() == "scalar/naive") naive[family(rung.id)].push_back(&rung);
  }
  for (RungResult& rung : rungs) {
    rung.speed_up = SpeedUp(rung, naive[family(rung.id)]);
    const auto drift = drifts.find(Name(rung.id.kernel));
    if (drift != drifts.end() && rung.id.workload == kStep) rung.drift_ms = drift->second;
  }
  return rungs;
}

std::vector<RungResult> MainSteps(std::vector<RungResult> rungs) {
  std::erase_if(rungs, [](const RungResult& rung) {
    return rung.id.workload != kStep || !rung.id.axes.empty();
  });
  const auto is_double = [](const RungResult& rung) {
    return rung.id.kernel.precision == Precision::kFloat64;
  };
  if (!std::ranges::all_of(rungs, is_double)) std::erase_if(rungs, is_double);
  return rungs;
}

}  // namespace spikebench
