// Any Google Benchmark program, driven through the library's own flags.
#pragma once

#include <span>
#include <string>
#include <vector>
#include "support/turns.h"

#include "support/child.h"
#include "tool/results/results.h"

namespace spikebench {

struct BenchmarkProgram {
  Path file;
  std::vector<std::string> arguments{};
  double timeout_s = 60;
  Path folder{};  // Where it runs; empty for here.
  SteadyClock::time_point deadline = SteadyClock::time_point::max();  // Of every run.
  std::vector<std::string> variables{};  // Each is NAME=VALUE, for its environment.
};

// A program may register one name twice. The second is then called "NAME #2".
struct ListedBenchmark {
  std::string name;
  std::string registered_name;
  std::vector<std::string> arguments{};  // What the program needs for this one.

  // Above 0 if every iteration does the same work, whatever ran before it. A process then times it
  // in this many short slices, and one iteration is enough to count its instructions.
  int slices = 0;

  std::string why_uncounted{};  // Empty if its instructions can be counted.

  // Each is NAME=VALUE, for one of the first processes that time it in slices.
  std::vector<std::string> first_variables{};

  // The GPU's own timer does not see the host's noise, and its clock moves both ways. So a process
  // gives one sample, the median over at least 50 ms, whatever was requested.
  bool on_gpu = false;
};

struct Listing {
  std::vector<ListedBenchmark> benchmarks{};
  std::string breakdown{};  // How the program crashed or hung instead; empty if it did not.
  bool has_banner = false;
  Usage idle{};  // Of a run that measures nothing.
};

// Throws UserError for what is no Google Benchmark program.
Listing ListBenchmarks(const BenchmarkProgram& program);

// A minimum time after which the library stops at its first iteration.
inline constexpr double kOneIterationSeconds = 1e-9;

struct Request {
  ListedBenchmark benchmark;
  std::optional<double> min_time_s{};  // Nothing leaves it to the program.
  int repetitions = 1;
  std::optional<int> core{};
  bool count_threads = false;
  size_t padding = 0;  // Bytes added to the arguments, which moves the stack.
  std::span<const ListedBenchmark> before{};  // These run first, in the same process.
  std::optional<Seat> seat{};                 // Its samples are then its turns.
  std::vector<std::string> under{};           // A command that runs the program, such as Valgrind.
};

// A line for a shell that runs just this benchmark.
std::string CommandFor(BenchmarkProgram program, const ListedBenchmark& benchmark);

bool TakesTurns(const Context& context);

// The most of the last of `benchmarks` that one command line can name.
std::span<const ListedBenchmark> AsManyAsFit(std::span<const ListedBenchmark> benchmarks);

struct Measured {
  Benchmark benchmark;  // A hang, a crash or an unreadable result makes it a failed one.
  Context context{};
  Usage usage{};
  std::vector<Benchmark> before{};  // Fewer than were asked for, if the next one ended the process.
};

// One benchmark in a fresh process, which starts at once.
class Measurement {
 public:
  Measurement(const BenchmarkProgram& program, Request request);
  bool IsDone() { return child_.IsDone(); }
  [[nodiscard]] bool HasHadItsTurns() const;
  Measured Finish();

 private:
  Request request_;
  TemporaryFolder folder_;
  Child child_;
};

}  // namespace spikebench
