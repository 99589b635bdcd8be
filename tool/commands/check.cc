#include <fmt/format.h>

#include <algorithm>

#include "support/terminal.h"
#include "support/text.h"
#include "tool/commands/candidate_options.h"
#include "tool/commands/verdict_options.h"
#include "tool/measure/against_baseline.h"
#include "tool/results/baseline_store.h"
#include "tool/results/machine.h"
#include "tool/results/several_programs.h"
#include "tool/verdict/by_counts.h"

namespace spikebench {
namespace {

constexpr double kCheckThreshold = 0.05;
constexpr std::array kFilesOfPairs = {"pairs/base.json", "pairs/new.json"};

struct CheckOptions {
  CandidateOptions run;
  VerdictOptions verdict{.out = "results"};
  std::string baselines = DefaultBaselineFolder();
  std::string history;
};

// What follows when this machine has no baseline of the program.
void AdoptOrAdvise(Checked& checked, Candidate& candidate, const Stored& stored,
                   const BaselineSettings& baselines, const CheckOptions& options) {
  Comparison& comparison = checked.comparison;
  const bool is_compared = comparison.not_comparable.empty();
  if (baselines.method == Method::kCounts || VerdictOf(comparison) == Verdict::kRegression ||
      Count(comparison, Change::kMissing) > 0 || (is_compared && ExitCode(comparison) != 0))
    return;
  if (InCi()) {
    if (is_compared) return;
    comparison.notes.push_back(
        "To adopt this run, commit what this writes: spikebench baseline save --from " +
        (Path(options.verdict.out) / "results.json").string());
    comparison.notes.emplace_back(
        "Where the machine changes from run to run, commit the counts that `spikebench baseline "
        "save` writes, "
        "or measure in pairs: spikebench gate --against REF");
    return;
  }
  const Saved saved = SaveCandidate(candidate, checked.run, {baselines.folder, {}, baselines.build},
                                    !stored.counts);
  if (saved.files.empty()) return;
  if (!is_compared) {
    comparison.saved_baseline = true;
    comparison.not_comparable = "this machine had none, so nothing was compared";
    comparison.base_source.clear();
  }
  comparison.notes.push_back(fmt::format(
      "This machine ({}) had no baseline, so this run is saved as one: {}",
      DescribeMachine(candidate.context), Join({saved.files.begin(), saved.files.end()}, " and ")));
  std::ranges::copy(saved.notes, std::back_inserter(comparison.notes));
}

// Returns a comparison without findings if there was nothing to compare, with any cause as a note.
Comparison CompareGpuCode(const Candidate& candidate, const BaselineSettings& baselines,
                          const Policy& policy) {
  Comparison code;
  try {
    if (candidate.gpu_code && baselines.Allows(Method::kCounts))
      code = candidate.gpu_code->compare(baselines.folder, policy);
  } catch (const CannotRunHere& cause) {
    code.notes = {fmt::format("The CUDA kernels' code was not compared, as {}.", cause.what())};
  }
  if (code.findings.empty() && !candidate.why_nothing_runs.empty()) {
    throw UserError(fmt::format("{}. {}", candidate.why_nothing_runs,
                                code.notes.empty()
                                    ? "No stored counts of its code were compared either."
                                    : code.notes.front()));
  }
  return code;
}

// Unchanged GPU code must not turn a run whose benchmarks had no baseline into a pass.
void AddGpuCode(Comparison& comparison, Comparison code, const Candidate& candidate) {
  std::ranges::copy(code.notes, std::back_inserter(comparison.notes));
  if (code.findings.empty()) return;
  const bool stands_alone = !comparison.not_comparable.empty();
  const bool fails = std::ranges::any_of(code.findings, Fails);
  comparison.notes.push_back(fmt::format("The machine code of {} was compared with {}{}.",
                                         CountOf(code.findings.size(), "CUDA kernel"),
                                         code.base_source, fails ? "" : ", and none is worse"));
  if (stands_alone && (fails || !candidate.why_nothing_runs.empty())) {
    if (!comparison.findings.empty())
      comparison.notes.push_back("The benchmarks were not compared: " + comparison.not_comparable +
                                 ".");
    std::erase_if(comparison.findings,
                  [](const Finding& one) { return one.change != Change::kFailed; });
    comparison.not_comparable = code.not_comparable;
    comparison.saved_baseline = false;
    comparison.base_source = code.base_source;
  } else if (stands_alone) {
    return;
  } else {
    // Hundreds of exact rows would hide how much the timed ones could decide.
    std::erase_if(code.findings, [](const Finding& one) {
      return one.change == Change::kSame && one.counter_changes.empty();
    });
  }
  std::ranges::move(code.findings, std::back_inserter(comparison.findings));
  SortWorstFirst(comparison.findings);
}

// A pick without ceilings borrows the baseline's.
Report ReportOf(const Results& results, const std::optional<Results>& baseline,
                const CheckOptions& options, const Policy& policy) {
  Ceilings ceilings = CeilingsOf(results);
  if (ceilings.processors.empty() && baseline) ceilings = CeilingsOf(*baseline);
  Report report{.runs = {{results.source, results, std::move(ceilings)}}};
  if (!options.history.empty())
    report.history = ReadHistory(options.history, std::bind_front(Renamed, policy));
  return report;
}

// Whatever could stop the run after it has measured is tried here.
std::vector<Stored> Prepare(std::vector<Candidate>& candidates, const BaselineSettings& baselines,
                            const CheckOptions& options, const Policy& policy) {
  std::vector<std::string> names;
  for (const Candidate& candidate : candidates) names.push_back(candidate.name);
  std::vector<Stored> stored;
  for (Candidate& candidate : candidates) stored.push_back(LoadStored(candidate, baselines, names));
  RequireWritable(Path(options.verdict.out) / "results.json");
  if (!options.history.empty()) ReadHistory(options.history, std::bind_front(Renamed, policy));
  for (size_t i = 0; i < candidates.size(); ++i) {
    if (!stored[i].times && !InCi() && baselines.method != Method::kCounts)
      RequireWritable(BaselineFile(baselines.folder, candidates[i].context));
  }
  return stored;
}

// A folder of baselines may serve several projects, so such a program is not surely missing.
void AddLostPrograms(Comparison& comparison, const Candidate& any, const std::vector<Stored>& used,
                     const BaselineSettings& baselines, const Policy& policy) {
  if (any.name.empty()) return;
  const std::vector<Path> files = ProgramsIn(".", policy.programs);
  for (const std::string& name :
       StoredProgramsLike(policy.programs, baselines.folder, any.context)) {
    const auto is_its_file = [&](const Path& file) {
      return file.filename() == Path(name).filename();
    };
    const auto is_its_baseline = [&](const Stored& one) {
      return one.times && TextOf(one.times->context, kProgramKey) == name;
    };
    if (std::ranges::none_of(files, is_its_file) && std::ranges::none_of(used, is_its_baseline))
      comparison.findings.push_back(
          {.name = name, .note = "this program has a baseline, and is gone"});
  }
  SortWorstFirst(comparison.findings);
}

// The command that replaces the rows which this run compared.
std::string HowToAccept(const CheckOptions& options) {
  const PairingOptions& given = options.run.programs;
  std::string command = "spikebench baseline save";
  const auto add = [&](const std::string& option, const std::string& value) {
    if (!value.empty())
      command += " " + option + (value.starts_with('-') ? "=" : " ") + ShellWord(value);
  };
  for (const std::string& program : given.programs) add("--program", program);
  for (const std::string& argument : given.arguments) add("--argument", argument);
  add("--filter", given.filter);
  add("--exclude", given.exclude);
  add("--policy", options.verdict.policy);
  if (options.baselines != DefaultBaselineFolder()) add("--baselines", options.baselines);
  if (given.method == "counts") add("--method", given.method);
  const bool has_more = options.run.suite && !options.run.suite->OptionInUse().empty();
  return "If the change is intended: " + command +
         (has_more ? " (with this run's options for the suite)" : "");
}

int Check(const CheckOptions& options) {
  RemoveOldReports(options.verdict);
  std::error_code missing;
  for (const char* file : kFilesOfPairs)
    std::filesystem::remove(Path(options.verdict.out) / file, missing);
  PairedSettings settings =
      SettingsOf(LoadPolicy(options.verdict, kCheckThreshold), options.run.programs);
  const Policy& policy = settings.policy;
  std::vector<Candidate> candidates = SelectCandidates(options.run, policy);
  settings.parts = candidates.size();
  const BaselineSettings baselines{options.baselines, MethodOf(options.run.programs), policy.build};
  const std::vector<Stored> stored = Prepare(candidates, baselines, options, policy);

  std::vector<std::pair<std::string, Comparison>> comparisons;
  std::map<std::string, std::vector<Results>> files;
  std::string text;
  for (size_t i = 0; i < candidates.size(); ++i) {
    Candidate& candidate = candidates[i];
    const bool may_be_saved = !stored[i].times && !InCi() && baselines.method != Method::kCounts;
    Comparison gpu_code = CompareGpuCode(candidate, baselines, policy);
    const bool runs = candidate.why_nothing_runs.empty();
    Checked checked;
    if (runs) {
      checked = CheckCandidate(candidate, stored[i], baselines, settings,
                               options.run.processes == 0 && !may_be_saved);
    } else {
      checked.run = AsRunOf(candidate, {candidate.side.label});
      checked.comparison = {.new_source = gpu_code.new_source, .not_comparable = "nothing ran"};
    }
    checked.comparison.failures = candidate.failures;
    checked.comparison.strict = options.verdict.strict;
    if (runs && !stored[i].times && std::ranges::none_of(gpu_code.findings, Fails))
      AdoptOrAdvise(checked, candidate, stored[i], baselines, options);
    AddGpuCode(checked.comparison, std::move(gpu_code), candidate);
    std::ranges::copy(candidate.notes, std::back_inserter(checked.comparison.notes));
    if (candidate.name.empty() || checked.comparison.base_source.empty())
      text += candidate.render(checked.run);
    comparisons.emplace_back(candidate.name, std::move(checked.comparison));
    files["results.json"].push_back(std::move(checked.run));
    if (checked.paired_now.benchmarks.empty()) continue;
    files[kFilesOfPairs[0]].push_back(AsRunOf(candidate, std::move(checked.paired_base)));
    files[kFilesOfPairs[1]].push_back(AsRunOf(candidate, std::move(checked.paired_now)));
  }
  for (const auto& [name, parts] : files)
    WritePublishedResults(Path(options.verdict.out) / name, JoinPrograms(parts));

  Comparison comparison = Merge(std::move(comparisons));
  const bool has_base = !comparison.base_source.empty();
  if (has_base) WarnOfUnusedEntries(comparison, policy);
  std::ranges::move(DescribeLimitsOfCounts(comparison), std::back_inserter(comparison.notes));
  AddLostPrograms(comparison, candidates.front(), stored, baselines, policy);
  // An acceptance would outlive the next save, and then allow as much again.
  for (Finding& finding : comparison.findings) {
    if (!finding.family.empty()) finding.policy_entry.clear();
  }
  if (has_base && Count(comparison, Change::kFailed) == 0 &&
      std::ranges::any_of(comparison.findings, Fails))
    comparison.notes.push_back(HowToAccept(options));
  comparison.notes.push_back("The report: " + (Path(options.verdict.out) / "report.html").string());
  if (options.verdict.format == "text") {
    PrintResult(text);
  } else if (!has_base) {
    for (const std::string& note : comparison.notes) PrintMessage(Printable(note));
  }
  return Conclude(
      std::move(comparison), options.verdict,
      ReportOf(JoinPrograms(files["results.json"]), stored.front().times, options, policy),
      /*only_changes=*/candidates.front().name.empty() || !has_base);
}

}  // namespace

void AddCheck(Command& program, SuiteAdder suite) {
  std::vector<std::string> examples = {"spikebench check --program build/bench"};
  if (suite != nullptr) {
    examples.insert(examples.begin(),
                    {"spikebench check", "spikebench check --filter hodgkin_huxley/simd/best/f32",
                     "spikebench check --preset full --require cuda --format markdown"});
  }
  Command command = program.Subcommand(
      "check", "Run benchmarks, and compare them with their stored baseline", examples);
  CheckOptions& options = command.Runs(Check);
  AddCandidateOptions(command, options.run, suite, /*is_for_check=*/true);
  AddBaselineOptions(command, options.run, options.baselines,
                     "Compare in this way only (default: the first that is possible)");
  command.Add("--history DIR", options.history, "Add these runs over commits to the report");
  AddVerdictOptions(command, options.verdict, kCheckThreshold);
}

}  // namespace spikebench
