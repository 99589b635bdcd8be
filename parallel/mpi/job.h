// What one rank of spikebench-mpi is told to do, and the command that starts the ranks.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace spikebench {

struct Job {
  std::string workload = "step";  // Or network, monte_carlo, circuit, or one of MPI's own ceilings.
  std::string kernel{};
  std::string driver = "best";  // A rung of the mpi ladder.
  std::string device{};
  size_t size = 0;
  size_t threads = 1;
  size_t steps = 0;
  std::string glyphs = "A";
  std::vector<double> currents{};
  double noise = 0;
  size_t seed = 0;
  std::string settings{};  // Of a circuit, as NAME=VALUE,...
  bool serves = false;     // It times iterations on request, for a benchmark.
};

// A job travels as words of the form KEY=VALUE. This visits every key but the list of currents.
template <class Visitor>
void ForEachKey(const Visitor& visit) {
  visit("workload", &Job::workload);
  visit("kernel", &Job::kernel);
  visit("driver", &Job::driver);
  visit("device", &Job::device);
  visit("glyphs", &Job::glyphs);
  visit("size", &Job::size);
  visit("threads", &Job::threads);
  visit("steps", &Job::steps);
  visit("seed", &Job::seed);
  visit("noise", &Job::noise);
  visit("settings", &Job::settings);
  visit("serves", &Job::serves);
}

struct RankGroup {
  Job job;
  size_t count = 1;
  std::string host{};  // Empty for wherever mpirun puts it.
};

// Says why MPI cannot run, and is empty if mpirun and spikebench-mpi are both there.
std::string WhyNoMpi();

// Returns arguments for exec. An empty `program` is the spikebench-mpi beside this one.
std::vector<std::string> MpirunCommand(const std::vector<RankGroup>& groups,
                                       std::string program = "");

// Picks the rank and the cause out of what a failed mpirun printed, and its exit code if it ended.
std::string CauseOfFailure(std::string_view printed, std::optional<int> code);

// mpirun prints this when a rank has died, and may then never end.
inline constexpr const char* kLostRank = "noticed that process rank ";

}  // namespace spikebench
