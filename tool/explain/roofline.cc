#include "tool/explain/roofline.h"

#include <algorithm>

#include "support/references.h"
#include "support/statistics.h"

namespace spikebench {
namespace {

// A ceiling is a measurement too, and may have met a slower moment than the kernel.
constexpr double kNoiseOfARoof = 1.1;

}  // namespace

std::optional<Roof> RoofOf(const Demand& demand, const Ceilings& ceilings) {
  const auto found = ceilings.processors.find(demand.processor);
  if (found == ceilings.processors.end()) return std::nullopt;
  const Processor& processor = found->second;
  const auto peak = RateOf(processor, "flops", demand.precision, demand.lanes, demand.threads);
  const auto bandwidth = BandwidthRoof(processor, demand.footprint, demand.threads);
  if (!peak || !bandwidth) return std::nullopt;
  const double compute_ns = demand.flops / *peak;
  const double memory_ns = demand.bytes / bandwidth->bytes_per_ns;
  return Roof{*peak, *bandwidth, compute_ns >= memory_ns ? "compute" : bandwidth->level,
              std::max(compute_ns, memory_ns)};
}

std::optional<Roof> RoofOf(const Benchmark& benchmark, const Ceilings& ceilings) {
  const std::optional<Demand> demand = DemandOf(benchmark);
  if (!demand) return std::nullopt;
  const double compute = CounterOf(benchmark, kComputeShare).value_or(0);
  const double memory = CounterOf(benchmark, kMemoryShare).value_or(0);
  if (!benchmark.id || compute <= 0 || memory <= 0 || ceilings.are_imposed)
    return RoofOf(*demand, ceilings);
  const double time_ns = Quickest(benchmark).real_ns;
  const std::string level = ceilings.caches.AreKnown()
                                ? ceilings.caches.LevelOf(demand->footprint, demand->threads)
                                : "bandwidth";
  return Roof{demand->flops / time_ns / compute,
              {.level = level, .bytes_per_ns = demand->bytes / time_ns / memory},
              compute >= memory ? "compute" : level,
              time_ns * std::max(compute, memory)};
}

Roofline PlaceUnderRoofs(const Results& results, const Ceilings& ceilings) {
  Roofline roofline;
  for (const Benchmark& benchmark : results.benchmarks) {
    if (benchmark.outcome != Outcome::kTimed || benchmark.MeasuresMachine()) continue;
    const std::optional<Demand> demand = DemandOf(benchmark);
    const std::optional<Roof> roof = RoofOf(benchmark, ceilings);
    if (!demand || !roof) {
      (demand ? roofline.without_ceilings : roofline.without_counters).push_back(benchmark.name);
      continue;
    }
    const double time_ns = Quickest(benchmark).real_ns;
    roofline.points.push_back({benchmark.name, *demand, *roof, demand->flops / time_ns,
                               roof->least_ns / time_ns,
                               roof->least_ns > kNoiseOfARoof * Median(RealTimes(benchmark))});
  }
  return roofline;
}

}  // namespace spikebench
