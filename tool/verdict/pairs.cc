#include "tool/verdict/pairs.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "support/references.h"
#include "support/statistics.h"

namespace spikebench {
namespace {

// The same work in other times, with the rates that follow from them.
Sample WithTimes(Sample sample, double real_ns, double cpu_ns, Clock clock) {
  const double share = (clock == Clock::kReal ? real_ns : cpu_ns) / CostOf(sample, {clock});
  for (auto& [name, value] : sample.counters) {
    if (IsRate(name)) value /= share;
    if (name == kRealTimeFactor) value *= share;
  }
  sample.real_ns = real_ns;
  sample.cpu_ns = cpu_ns;
  return sample;
}

Sample MeanOf(const Benchmark& benchmark) {
  Sample mean = benchmark.samples.front();
  if (benchmark.samples.size() == 1) return mean;
  mean.real_ns = Mean(CostsOf(benchmark, {Clock::kReal}));
  mean.cpu_ns = Mean(CostsOf(benchmark, {Clock::kCpu}));
  for (auto& [name, value] : mean.counters) {
    if (IsRate(name) && value > 0) value = 1e9 / Mean(CostsOf(benchmark, {.rate = name}));
  }
  return mean;
}

// The library timed all of the turns as one iteration.
Sample MeanOfTurns(const Observation& one, std::span<const size_t> turns) {
  Turn mean;
  for (const size_t turn : turns) {
    mean.iterations += one.turns[turn].iterations;
    mean.real_ns += one.turns[turn].real_ns / static_cast<double>(turns.size());
    mean.cpu_ns += one.turns[turn].cpu_ns / static_cast<double>(turns.size());
  }
  Sample sample = WithTimes(one.result.samples.front(), mean.real_ns, mean.cpu_ns,
                            DeclaredClock(one.result.name));
  sample.iterations = mean.iterations;
  return sample;
}

// A stall of one thread can make a turn a hundred times as long. So the quarter of the turns with
// the highest ratios is left out of the trimmed samples, and likewise that with the lowest. A gain
// keeps only the median turn, as it does where one process holds both sides.
Pair PairOfTurns(const Row& row, const Observation& base, const Observation& now) {
  std::vector<size_t> turns(std::min(base.turns.size(), now.turns.size()));
  std::iota(turns.begin(), turns.end(), 0);
  const auto time = DeclaredClock(now.result.name) == Clock::kReal ? &Turn::real_ns : &Turn::cpu_ns;
  std::ranges::sort(turns, {},
                    [&](size_t turn) { return now.turns[turn].*time / base.turns[turn].*time; });
  const size_t cut = row.most_pairs > 0 ? (turns.size() - 1) / 2 : (turns.size() + 1) / 4;
  const auto middle = std::span(turns).subspan(cut, turns.size() - 2 * cut);
  return {now.round,
          now.mode,
          {MeanOfTurns(base, turns), MeanOfTurns(now, turns)},
          {MeanOfTurns(base, middle), MeanOfTurns(now, middle)}};
}

}  // namespace

Sample SampleOf(const Row& row, const Observation& observation) {
  const Benchmark& result = observation.result;
  if (row.sides[1].benchmark.on_gpu) {
    std::vector<Sample> slices = result.samples;
    std::ranges::sort(slices, {}, &Sample::real_ns);
    return slices[slices.size() / 2];
  }
  // Where every slice does the same work, interference can only add time.
  Sample sample = row.IsSelfContained() ? Quickest(result) : MeanOf(result);
  if (const std::optional<double> turn_ns = CounterOf(sample, kQuickestTurn)) {
    std::erase_if(sample.counters,
                  [](const auto& counter) { return counter.first == kQuickestTurn; });
    if (*turn_ns > 0 && *turn_ns < sample.real_ns)
      sample = WithTimes(sample, *turn_ns, sample.cpu_ns * *turn_ns / sample.real_ns, Clock::kReal);
  }
  // On a shared core half of the real time is the other side's.
  if (observation.mode.sharing == Sharing::kTogether) sample.real_ns = sample.cpu_ns;
  return sample;
}

std::vector<Pair> PairsOf(const Row& row, const Observations& seen) {
  std::vector<Pair> pairs;
  for (size_t i = 1; i < seen.size(); ++i) {
    const Observation& base = seen[i - 1];
    const Observation& now = seen[i];
    if (base.round != now.round || base.side == now.side || !base.IsTimed() || !now.IsTimed())
      continue;
    if (!base.turns.empty() && !now.turns.empty()) {
      pairs.push_back(PairOfTurns(row, base, now));
    } else {
      const BothSides<Sample> samples = {SampleOf(row, base), SampleOf(row, now)};
      pairs.push_back({now.round, now.mode, samples, samples});
    }
    pairs.back().layout = now.layout;
  }
  return pairs;
}

double LogRatio(const BothSides<Sample>& samples, const Figure& figure) {
  constexpr double kLeastNs =
      1e-3;  // A loop that the compiler has removed can take no time at all.
  return std::log(std::max(CostOf(samples[1], figure), kLeastNs) /
                  std::max(CostOf(samples[0], figure), kLeastNs));
}

}  // namespace spikebench
