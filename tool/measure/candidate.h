// A program as `check`, `run` and `baseline save` see it: this suite, or any other.
#pragma once

#include <functional>

#include "support/error.h"
#include "tool/measure/side.h"
#include "tool/verdict/comparison.h"
#include "tool/verdict/policy.h"

namespace spikebench {

// The machine code of the selected GPU kernels, which can be counted where they cannot run. Both
// functions take the folder of baselines, and throw CannotRunHere if a tool or a count is lacking.
struct GpuCode {
  size_t kernels = 0;
  std::function<Comparison(const Path&, const Policy&)> compare;  // Empty if none are stored.
  std::function<Path(const Path&)> save;
};

struct Candidate {
  std::string name;   // Empty for the suite.
  Side side;          // With the selected benchmarks that can run here.
  Context context{};  // What is known before any benchmark is measured.
  int processes = 5;

  // Whether a row is one to judge and to save. It may be a stored one, whose benchmark is gone.
  std::function<bool(const Benchmark&)> picks{};
  std::function<std::string(std::string)> renamed = std::identity();  // As the policy says.

  std::vector<Benchmark> unavailable{};  // Selected, and skipped with the reason.
  std::vector<Path> companions{};        // Programs that it starts from its own folder.
  std::vector<std::string> inputs{};     // Files that no output may replace.
  std::vector<std::string> failures{};   // Requirements that are not met.
  std::vector<std::string> notes{};      // What is not run, and why.
  std::function<std::string(const Results&)> render{};  // A run as text.
  std::optional<GpuCode> gpu_code{};
  std::string why_nothing_runs{};  // Set if its GPU code is all that can be judged here.
};

// The policy must outlive it. Throws UserError for what is no Google Benchmark program.
Candidate CandidateOf(const std::string& name, const BenchmarkProgram& program,
                      const Policy& policy);

// A name for each program: its file's, with as many folders as tell it from the others.
std::vector<std::string> NamesOfPrograms(const std::vector<Path>& files);

// Gives a run of the candidate's program the candidate's context, and its rows their identities.
Results AsRunOf(const Candidate& candidate, Results results);

inline Results MeasureCandidate(Candidate& candidate, int processes) {
  if (!candidate.why_nothing_runs.empty()) throw UserError(candidate.why_nothing_runs);
  return AsRunOf(candidate, MeasureAlone(candidate.side, processes));
}

// Prints each failed benchmark's cause. Returns whether there was one.
bool ReportFailures(const Results& results);

}  // namespace spikebench
