// One fresh process of a benchmark program.
#pragma once

#include "support/turns.h"
#include "tool/programs/benchmark_program.h"
#include "tool/programs/preload.h"

namespace spikebench {

// A minimum time after which the library stops at its first iteration.
inline constexpr double kOneIterationSeconds = 1e-9;

// Linux takes 128 kB in one argument, and the library's std::regex 100,000 states.
inline constexpr size_t kMostBytesOfNames = 40'000;

#ifdef __linux__
inline constexpr bool kCanRunInStep = true;
#else
inline constexpr bool kCanRunInStep = false;
#endif

struct Request {
  std::vector<ListedBenchmark> benchmarks;  // In the program's order, with the same arguments.
  std::optional<double> min_time_s{};       // Nothing leaves it to the program.
  int repetitions = 1;
  std::optional<int> core{};
  bool count_threads = false;
  std::optional<size_t> layout{};    // Of its stack, its heap and its environment.
  bool sets_calendar = false;        // The date then follows the layout too.
  std::optional<Seat> seat{};        // It takes turns with another process.
  std::vector<std::string> under{};  // A command that runs the program, such as Valgrind.
  bool pauses = false;               // Before its first benchmark, and after each.
};

struct Measured {
  // A hang, a crash or an unreadable result makes a failed one. Those that the process did not
  // reach are left out.
  std::vector<Benchmark> benchmarks{};
  Context context{};
  Usage usage{};
};

// Its results go into `folder`.
Launch LaunchFor(const BenchmarkProgram& program, const Request& request, const Path& folder);

class BenchmarkProcess {
 public:
  // It starts at once.
  BenchmarkProcess(const BenchmarkProgram& program, Request request);

  Child& Process() { return child_; }

  // Whether it has come to its next pause.
  bool HasReported();

  // With `is_abandoned`, the process is stopped, and only what it has reported counts.
  Measured Finish(bool is_abandoned = false);

 private:
  Launch Prepare(const BenchmarkProgram& program);
  void ReadPipe();

  Request request_;
  TemporaryFolder folder_;
  Descriptor pipe_;
  Preloads preloads_;
  Child child_;
  std::string text_;
  size_t reported_bytes_ = 0;
};

// The library describes the machine and the build only when it runs a benchmark.
Context ContextOfFirstRun(const Build& build);

bool TakesTurns(const Context& context);

}  // namespace spikebench
