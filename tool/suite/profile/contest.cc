#include "tool/suite/profile/contest.h"

#include <algorithm>
#include <cmath>

#include "support/error.h"
#include "tool/verdict/paired.h"

namespace spikebench {
namespace {

Benchmark Timed(Benchmark benchmark) {
  if (benchmark.outcome == Outcome::kTimed) return benchmark;
  throw KernelFailure(Printable(benchmark.name + " failed: " + benchmark.message));
}

ListedBenchmark Listed(const Subject& subject) {
  return {.name = subject.BenchmarkName(),
          .registered_name = subject.BenchmarkName(),
          .on_gpu = subject.Traits().is_gpu};
}

// On a shared core, the side that is ready first would run alone and a large one evict the other.
Nature NatureOf(const BothSides<Subject>& subjects, const Benchmark& first) {
  for (const Subject& subject : subjects) {
    if (subject.Traits().timer != Timer::kCpu) return Nature::kThreaded;
  }
  return CounterOf(first, "footprint").value_or(0) > 1e6 ? Nature::kLarge : Nature::kPlain;
}

}  // namespace

Benchmark RunAlone(const Subject& subject, std::vector<std::string> variables) {
  BenchmarkProgram program = subject.Program();
  program.variables = std::move(variables);
  Benchmark run = Timed(Measurement(program, {Listed(subject), 0.002}).Finish().benchmark);
  run.id = subject.Id();
  if (subject.Traits().on_device) run.device = subject.kernel.backend;
  return run;
}

Contest::Contest(const BothSides<Subject>& subjects)
    : sides_{RunAlone(subjects[0]), RunAlone(subjects[1])},
      meter_({{{subjects[0].Program(), Listed(subjects[0])},
               {subjects[1].Program(), Listed(subjects[1])}}},
             NatureOf(subjects, sides_[0]), Pairing::kAutomatic, Quickest(sides_[0]).real_ns) {}

void Contest::Measure(size_t least, size_t most, const Schedule& schedule) {
  least_ = least;
  most_ = most;
  TakeSamples({this}, schedule);
}

Need Contest::Needs() const {
  if (Pairs() < least_) return Need::kRequired;
  return Pairs() < most_ ? Need::kIfThereIsTime : Need::kNothing;
}

// A kernel does the same work in every slice, so the quickest one hides nothing.
Running Contest::Start(int core, std::mt19937& random) {
  return meter_.Start({.in_slices = !meter_.SharesACore()}, core, random,
                      [this](BothSides<Benchmark> pair) {
                        for (const size_t side : {0U, 1U}) {
                          pair[side].samples = {Quickest(Timed(pair[side]))};
                          AddSamples(sides_[side], pair[side]);
                        }
                        log_gains_.push_back(std::log(NsPerUpdate(pair[0]) / NsPerUpdate(pair[1])));
                      });
}

Ratio Contest::Gain() const { return SignedRankInterval(log_gains_, 0.025); }

double NsPerUpdate(const Benchmark& benchmark) {
  const Sample& sample = Quickest(benchmark);
  return sample.real_ns / CounterOf(sample, "updates").value_or(1);
}

}  // namespace spikebench
