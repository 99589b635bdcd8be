// Checks a kernel, times it, and checks it again.
#pragma once

#include <benchmark/benchmark.h>

#include <memory>
#include <string>

#include "catalogue/cases.h"

namespace spikebench {

class Runner {
 public:
  // The runner and the case must outlive the run of the benchmarks.
  void Register(const BenchmarkCase& benchmark);

  [[nodiscard]] bool AnyFailed() const { return any_failed_; }

 private:
  // The library calls a benchmark several times while it settles on an iteration count, so the
  // last population is kept. Only one is ever held, which bounds the memory.
  struct Prepared {
    const BenchmarkCase* benchmark = nullptr;
    std::unique_ptr<Kernel> kernel;
    double max_error_mv = 0;
    size_t spikes = 0;
  };

  void Run(benchmark::State& state, const BenchmarkCase& benchmark);
  void Prepare(const BenchmarkCase& benchmark);
  void Time(benchmark::State& state, const BenchmarkCase& benchmark) const;
  void Report(benchmark::State& state, const BenchmarkCase& benchmark) const;

  Prepared prepared_;
  bool any_failed_ = false;
};

}  // namespace spikebench
