#include "tool/measure/side.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <tuple>
#include <utility>

#include "support/host.h"
#include "support/rivals.h"
#include "support/terminal.h"
#include "support/text.h"
#include "tool/measure/counting.h"
#include "tool/measure/survey.h"
#include "tool/results/figures.h"
#include "tool/results/machine.h"

namespace spikebench {
namespace {

constexpr double kSecondsOfASlice = 0.002;
constexpr int kFewSlices = 3;
constexpr double kSecondsOfASample = 0.1;

Sample HeedTurns(Sample sample) {
  const double share =
      std::min(CounterOf(sample, kQuickestTurn).value_or(sample.real_ns) / sample.real_ns, 1.0);
  std::erase_if(sample.counters,
                [](const auto& counter) { return counter.first == kQuickestTurn; });
  if (std::isnan(share) || share <= 0) return sample;
  sample.real_ns *= share;
  sample.cpu_ns *= share;
  for (auto& [name, value] : sample.counters) {
    if (IsRate(name)) value /= share;
  }
  return sample;
}

// The processes of one benchmark, each of which times it in slices. Starting a GPU's driver takes
// longer than timing a kernel, so a GPU's benchmarks share their processes.
class SlicedSamples final : public Question {
 public:
  SlicedSamples(const Side& side, size_t processes, Results& results)
      : side_(side), processes_(processes), results_(results) {}

  void Add(size_t index) { indices_.push_back(index); }
  [[nodiscard]] const ListedBenchmark& First() const { return ListedAt(indices_.front()); }
  [[nodiscard]] bool IsFull() const {
    return AsManyAsFit(ListedAt(indices_)).size() < indices_.size();
  }

  [[nodiscard]] Need Needs() const override {
    return done_ < processes_ && !indices_.empty() ? Need::kRequired : Need::kNothing;
  }

  Running Start(int /*core*/, std::mt19937& /*random*/) override {
    std::map<std::string, std::vector<size_t>> by_variable;
    for (const size_t index : indices_) {
      const std::vector<std::string>& variables = ListedAt(index).first_variables;
      by_variable[done_ < variables.size() ? variables[done_] : ""].push_back(index);
    }
    for (const auto& [variable, indices] : by_variable) {
      BenchmarkProgram program = side_.program;
      if (!variable.empty()) program.variables.push_back(variable);
      // One fault on a GPU fails all that follows in its process, so those are tried alone.
      for (const size_t index : MeasureTogether(program, indices))
        MeasureTogether(program, {index});
    }
    std::erase_if(indices_, [&](size_t index) {
      return results_.benchmarks[index].outcome == Outcome::kFailed;
    });
    ++done_;
    return {};
  }

 private:
  [[nodiscard]] const ListedBenchmark& ListedAt(size_t index) const {
    return side_.listing.benchmarks[index];
  }

  [[nodiscard]] std::vector<ListedBenchmark> ListedAt(const std::vector<size_t>& indices) const {
    std::vector<ListedBenchmark> listed;
    listed.reserve(indices.size());
    for (const size_t index : indices) listed.push_back(ListedAt(index));
    return listed;
  }

  // Returns those that were not reached, or failed after another had.
  std::vector<size_t> MeasureTogether(const BenchmarkProgram& program,
                                      const std::vector<size_t>& indices) {
    if (SteadyClock::now() >= program.deadline) return {};
    std::vector<ListedBenchmark> before = ListedAt(indices);
    before.pop_back();
    const ListedBenchmark& last = ListedAt(indices.back());
    Measured measured = Measurement(program, {.benchmark = last,
                                              .min_time_s = kSecondsOfASlice,
                                              .repetitions = last.slices,
                                              .before = before})
                            .Finish();
    for (auto& [key, value] : measured.context) results_.context[key] = std::move(value);
    std::vector<Benchmark>& rows = measured.before;
    const Benchmark& end = measured.benchmark;
    const bool was_cut_short = end.hung && SteadyClock::now() >= program.deadline;
    if (!was_cut_short && (rows.size() == before.size() || end.outcome == Outcome::kFailed)) {
      const std::string& name = ListedAt(indices[rows.size()]).name;
      rows.emplace_back(end).name = name;
    }
    std::vector<size_t> open;
    bool follows_a_failure = false;
    for (size_t i = 0; i < indices.size(); ++i) {
      if (i >= rows.size() ||
          (rows[i].outcome == Outcome::kFailed && std::exchange(follows_a_failure, true))) {
        open.push_back(indices[i]);
        continue;
      }
      // Interference only ever adds time, so the quickest slice is the process's sample.
      if (!rows[i].samples.empty()) rows[i].samples = {HeedTurns(Quickest(rows[i]))};
      AddSamples(results_.benchmarks[indices[i]], rows[i]);
    }
    return open;
  }

  const Side& side_;
  std::vector<size_t> indices_;
  size_t processes_;
  size_t done_ = 0;
  Results& results_;
};

// In rounds, a noisy moment touches one sample of many benchmarks, and not all samples of one.
void MeasureInSlices(const Side& side, int processes, Results& results) {
  const std::vector<ListedBenchmark>& benchmarks = side.listing.benchmarks;
  std::deque<SlicedSamples> samplers;
  std::vector<Question*> questions;
  std::map<std::pair<int, std::vector<std::string>>, SlicedSamples*> on_gpu;
  double all = 0;
  for (size_t i = 0; i < benchmarks.size(); ++i) {
    const int own = side.spares_long_ones && benchmarks[i].slices <= kFewSlices ? 1 : processes;
    results.benchmarks.push_back({benchmarks[i].name});
    SlicedSamples* alone = nullptr;
    SlicedSamples*& sampler = benchmarks[i].on_gpu ? on_gpu[{own, benchmarks[i].arguments}] : alone;
    if (sampler == nullptr || sampler->IsFull()) {
      questions.push_back(sampler = &samplers.emplace_back(side, own, results));
      all += own;
    }
    sampler->Add(i);
  }
  Progress progress;
  double done = 0;
  const auto show = [&](size_t next, size_t /*open*/) {
    progress.Show(done++ / all, samplers[next].First().name);
  };
  TakeSamples(questions,
              {.hard_limit = side.program.deadline, .in_rounds = true, .on_start = show});
  for (Benchmark& row : results.benchmarks) {
    if (row.outcome == Outcome::kTimed && row.samples.empty())
      row = {row.name, Outcome::kSkipped, "the budget ended"};
  }
}

std::string WhyUncounted(const Survey::Row& row) {
  if (!row.entrant.benchmark.why_uncounted.empty()) return row.entrant.benchmark.why_uncounted;
  if (HasPart(row.entrant.benchmark.registered_name, "manual_time")) return "it is timed by hand";
  return row.nature >= Nature::kWaiting ? WhyAlternated(row.nature) : "";
}

// Its author runs all benchmarks in one process, and one may need what another leaves behind.
void MeasureWholeProgram(Side& side, int processes, Results& results) {
  Survey survey(side.program, side.listing, results);
  const size_t count = results.benchmarks.size();
  for (size_t i = 0; i < count; ++i) survey.ProbeAlone(i);
  for (int process = 0; process < processes; ++process) survey.RunWholeProgram(kSecondsOfASample);
  for (size_t i = 0; i < count; ++i) {
    const Survey::Row& row = survey.RowAt(i);
    Benchmark& result = results.benchmarks[i];
    side.listing.benchmarks[i].why_uncounted = WhyUncounted(row);
    if (!row.plain.empty() && result.outcome == Outcome::kTimed) {
      result.samples = row.plain;
      result.spread.reset();
      continue;
    }
    const Request request{row.entrant.benchmark, kSecondsOfASample * row.entrant.time_scale};
    for (int process = 1; process < processes && result.outcome == Outcome::kTimed; ++process)
      AddSamples(result, Measurement(row.entrant.program, request).Finish().benchmark);
  }
}

}  // namespace

Context MachineHere() {
  return {
      {"cpu_model", {CpuModel()}},
      {"instruction_sets", {InstructionSets()}},
      {"usable_cores", {std::to_string(WithinCpuQuota(static_cast<int>(AllowedCores().size())))}}};
}

Results MeasureAlone(Side& side, int processes) {
  Results results{side.label};
  const std::vector<ListedBenchmark>& benchmarks = side.listing.benchmarks;
  if (benchmarks.empty()) return results;
  if (!side.listing.breakdown.empty()) {
    for (const ListedBenchmark& benchmark : benchmarks)
      results.benchmarks.push_back(
          FailedBenchmark(benchmark.name, "at its start the program " + side.listing.breakdown));
    return results;
  }
  PrintMessage(fmt::format("Measuring {}, each in {}{} process{}.",
                           CountOf(benchmarks.size(), "benchmark"),
                           side.spares_long_ones && processes > 1 ? "up to " : "", processes,
                           processes == 1 ? "" : "es"));
  if (benchmarks.front().slices > 0) {
    MeasureInSlices(side, processes, results);
  } else {
    MeasureWholeProgram(side, processes, results);
  }
  return results;
}

std::map<std::string, InstructionCount> CountForBaseline(const Side& side) {
  std::vector<CountRequest> requests;
  for (const ListedBenchmark& benchmark : side.listing.benchmarks)
    requests.push_back({side.program, benchmark});
  const std::vector<InstructionCount> counts = CountRepeatably(requests);
  std::map<std::string, InstructionCount> rows;
  for (size_t i = 0; i < counts.size(); ++i) rows[requests[i].benchmark.name] = counts[i];
  return rows;
}

std::map<std::string, InstructionCount> CountLike(
    const Side& side, const std::map<std::string, InstructionCount>& base) {
  std::vector<CountRequest> requests;
  for (const ListedBenchmark& benchmark : side.listing.benchmarks) {
    const auto found = base.find(benchmark.name);
    if (found != base.end() && found->second.absence.empty())
      requests.push_back({side.program, benchmark, found->second.iterations});
  }
  const std::vector<InstructionCount> counts = CountInstructions(requests);
  std::map<std::string, InstructionCount> rows;
  for (size_t i = 0; i < counts.size(); ++i) rows[requests[i].benchmark.name] = counts[i];
  return rows;
}

}  // namespace spikebench
