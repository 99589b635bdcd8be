// Replays recorded logs of unchanged code through the whole verdict, with a slowdown planted.
//   replay SLOWDOWN FILTER SAMPLES_FILE...
// The slowdown goes into a third of the rows whose names FILTER finds, and only those rows count.
// Prints the runs, the runs with an alarm, the verdicts, the alarms and the open rows.
#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "tests/tool/simulated_run.h"
#include "tool/plan/samples_file.h"

namespace spikebench {
namespace {

constexpr size_t kVerdicts = 24'000;

// The recorded rounds of one benchmark, run after run.
class Recording {
 public:
  void Add(const Observations& seen) {
    for (size_t i = 0; i < seen.size(); ++i) {
      if (i == 0 || seen[i].round != seen[i - 1].round) rounds_.emplace_back();
      rounds_.back().push_back(seen[i]);
    }
  }

  void StartAnywhere(std::mt19937& random) { place_ = random(); }

  // Rounds come in their recorded order, which keeps noisy spells whole.
  Observations Next(const NextRound& next) {
    for (size_t tries = 0; tries < rounds_.size(); ++tries) {
      const Observations& round = rounds_[place_++ % rounds_.size()];
      if (round[0].mode == next.mode && round.size() == (next.seats == Seats::kNew ? 1 : 2))
        return round;
    }
    return {};
  }

 private:
  std::vector<Observations> rounds_;
  size_t place_ = 0;
};

void SlowDown(Observation& one, double factor) {
  for (Sample& sample : one.result.samples) {
    sample.real_ns *= factor;
    sample.cpu_ns *= factor;
    for (auto& [name, value] : sample.counters) value /= IsRate(name) ? factor : 1;
  }
  for (Turn& turn : one.turns)
    turn = {turn.iterations, turn.real_ns * factor, turn.cpu_ns * factor};
}

void Replay(double slowdown, const Pattern& filter, const std::vector<std::string>& files) {
  std::map<std::string, Recording> recordings;
  Plan plan;
  for (const std::string& file : files) {
    const RecordedRun run = ReadSamples(file);
    plan = run.plan;
    for (size_t row = 0; row < plan.rows.size(); ++row)
      recordings[plan.rows[row].Name()].Add(run.log.rows[row]);
  }
  const size_t runs = kVerdicts / plan.rows.size();
  std::mt19937 random(1);
  size_t alarmed_runs = 0;
  std::vector<Change> changes;
  for (size_t run = 0; run < runs; ++run) {
    for (auto& [name, recording] : recordings) recording.StartAnywhere(random);
    const auto counts = [&](size_t row) {
      return filter.Finds(plan.rows[row].Name()) && (slowdown == 0 || (run + row) % 3 == 0);
    };
    const Comparison comparison =
        Judge(plan, Simulate(plan, [&](size_t row, const NextRound& next) {
                Observations round = recordings.at(plan.rows[row].Name()).Next(next);
                if (counts(row) && !round.empty()) SlowDown(round.back(), 1 + slowdown);
                return round;
              }));
    alarmed_runs += ExitCode(comparison) == 0 ? 0 : 1;
    for (const Finding& finding : comparison.findings) {
      if (counts(finding.row)) changes.push_back(finding.change);
    }
  }
  fmt::print("{} {} {} {} {}\n", runs, alarmed_runs, changes.size(),
             std::ranges::count(changes, Change::kSlower),
             std::ranges::count(changes, Change::kInconclusive));
}

}  // namespace
}  // namespace spikebench

// NOLINTNEXTLINE(bugprone-exception-escape)
int main(int argc, char** argv) {
  const std::vector<std::string> words(argv + 1, argv + argc);
  spikebench::Replay(std::stod(words.at(0)), spikebench::Pattern(words.at(1)),
                     {words.begin() + 2, words.end()});
}
