// Sets a trial up, which checks it, times it, and checks it again.
#pragma once

#include <benchmark/benchmark.h>

#include <map>
#include <memory>
#include <string>

#include "catalogue/cases.h"
#include "support/turns.h"

namespace spikebench {

class Runner {
 public:
  // With a seat, the first benchmark spends its one iteration taking turns with another program.
  explicit Runner(const Catalogue& catalogue, std::optional<Seat> seat = {},
                  std::string reference = "")
      : catalogue_(catalogue), seat_(std::move(seat)), reference_(std::move(reference)) {}

  // The runner and the case must outlive the run of the benchmarks.
  void Register(const BenchmarkCase& benchmark);

  [[nodiscard]] bool AnyFailed() const { return any_failed_; }

 private:
  void Run(benchmark::State& state, const BenchmarkCase& benchmark);
  Tally Time(benchmark::State& state, const BenchmarkCase& benchmark);

  const Catalogue& catalogue_;
  std::optional<Seat> seat_;
  std::string reference_;

  // The library calls a benchmark several times while it settles on an iteration count, so the
  // last trial is kept. Only one is ever held, which bounds the memory.
  const BenchmarkCase* prepared_ = nullptr;
  std::unique_ptr<Trial> trial_;
  std::map<std::string, double> reference_counters_;
  // Once a repetition has failed, all later ones fail too, because the library crashes if only
  // the first one does.
  std::map<const BenchmarkCase*, std::string> stopped_;
  bool has_begun_loop_ = false;
  bool any_failed_ = false;
};

}  // namespace spikebench
