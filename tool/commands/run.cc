#include <fmt/format.h>

#include <algorithm>

#include "support/terminal.h"
#include "support/text.h"
#include "tool/commands/candidate_options.h"
#include "tool/commands/verdict_options.h"
#include "tool/render/verdict_formats.h"
#include "tool/results/machine.h"
#include "tool/results/results_file.h"
#include "tool/results/several_programs.h"

namespace spikebench {
namespace {

struct RunOptions {
  CandidateOptions run;
  std::string policy;
  std::string out;
  std::string format;
  double budget_s = 0;
  bool adds = false;
};

// The results that --add keeps; none if there is no such file yet.
Results EarlierResults(const RunOptions& options, const Candidate& candidate) {
  if (!std::filesystem::exists(options.out)) return {};
  Results earlier = ReadResults(options.out);
  std::string obstacle = WorkloadMismatch(earlier.context, candidate.context);
  if (obstacle.empty()) obstacle = TuningMismatch(earlier.context, candidate.context);
  if (!DeclaresSuite(earlier.context) ||
      MachineName(earlier.context) != MachineName(candidate.context))
    obstacle = "it is not from this suite on this machine";
  if (obstacle.empty() && TextOf(earlier.context, "commit") != TextOf(candidate.context, "commit"))
    obstacle = "it is from another commit";
  if (!obstacle.empty())
    throw UserError(fmt::format("nothing can be added to {}: {}", Shown(options.out), obstacle));
  return earlier;
}

// A new row takes the place of an earlier one, unless it was skipped.
void KeepEarlierRows(Results& results, std::vector<Benchmark> rows) {
  for (Benchmark& row : results.benchmarks) {
    const auto earlier = std::ranges::find(rows, row.name, &Benchmark::name);
    if (earlier == rows.end()) {
      rows.push_back(std::move(row));
    } else if (row.outcome != Outcome::kSkipped) {
      *earlier = std::move(row);
    }
  }
  results.benchmarks = std::move(rows);
}

int Run(const RunOptions& options) {
  const Policy policy =
      SettingsOf(LoadPolicy({.policy = options.policy}, Policy().threshold), options.run.programs)
          .policy;
  std::vector<Candidate> candidates = SelectCandidates(options.run, policy);
  RequireNotAnInput(options.out, {options.policy});
  for (const Candidate& candidate : candidates) RequireNotAnInput(options.out, candidate.inputs);
  if (!options.out.empty()) RequireWritable(options.out);
  if ((options.adds || options.budget_s > 0) && !candidates.front().name.empty())
    throw UserError("--add and --budget are for spikebench's own suite, and not for --program");
  if (options.adds && Slug(Path(options.out).extension().string()) != "json")
    throw UserError("--add needs --out with the name of a .json file");
  const Results earlier = options.adds ? EarlierResults(options, candidates.front()) : Results();
  if (options.budget_s > 0)
    candidates.front().side.program.deadline = SecondsFromNow(options.budget_s);
  std::vector<Results> runs;
  std::string text;
  for (Candidate& candidate : candidates) {
    runs.push_back(MeasureCandidate(candidate, candidate.processes));
    text += candidate.render(runs.back());
  }
  const bool is_cut_short = SteadyClock::now() >= candidates.front().side.program.deadline;
  const Results all = JoinPrograms(std::move(runs));
  // CI jobs publish their results.
  Results published = InCi() ? WithoutPrivateNames(all) : all;
  if (options.adds) KeepEarlierRows(published, earlier.benchmarks);
  const auto in_format = [&](bool is_csv) {
    return is_csv ? RenderRunCsv(published) : ResultsAsJson(published);
  };
  if (!options.out.empty())
    WriteAtomically(options.out, in_format(Slug(Path(options.out).extension().string()) == "csv"));
  // Without --out, the results have nowhere else to go.
  const bool print_text = options.format.empty() ? !options.out.empty() : options.format == "text";
  PrintResult(print_text ? text : in_format(options.format == "csv"));
  for (const std::string& line : candidates.front().notes) PrintMessage(Printable(line));
  if (ReportFailures(all)) return 1;
  if (is_cut_short) PrintMessage("The budget ended, so some samples are missing.");
  return is_cut_short ? 3 : 0;
}

}  // namespace

void AddRun(Command& program, SuiteAdder suite) {
  std::vector<std::string> examples = {"spikebench run --program build/bench --out run.json"};
  if (suite != nullptr) {
    examples.insert(examples.begin(),
                    {"spikebench run --preset study --out study.json",
                     "spikebench run --filter 'hodgkin_huxley/simd/.*/f32/n:9216' --format text"});
  }
  Command command =
      program.Subcommand("run", "Run benchmarks, and write Google Benchmark JSON", examples);
  RunOptions& options = command.Runs(Run);
  AddCandidateOptions(command, options.run, suite);
  command.Add("--policy FILE", options.policy, "Its programs, and how they are run");
  command.Add("--out FILE", options.out,
              "Where the JSON goes, or CSV if it ends in .csv (default: standard output)");
  command.Flag("--add", options.adds, "Keep the suite's other rows that this file has already");
  command.Add("--budget S", options.budget_s, "Stop measuring the suite after this many seconds")
      .Within(0.001, 1e7);
  command
      .Add("--format FORMAT", options.format, "What to print (default: text with --out, else json)")
      .OneOf({"text", "json", "csv"});
}

}  // namespace spikebench
