#include <fmt/format.h>

#include <algorithm>

#include "support/error.h"
#include "support/table.h"
#include "support/terminal.h"
#include "support/text.h"
#include "tool/commands/program_options.h"
#include "tool/commands/verdict_options.h"
#include "tool/plan/against_baseline.h"
#include "tool/render/verdict_formats.h"
#include "tool/results/baseline_store.h"
#include "tool/results/json.h"
#include "tool/results/machine.h"
#include "tool/results/results_file.h"
#include "tool/results/several_programs.h"
#include "tool/sample/sampler.h"
#include "tool/verdict/drift.h"
#include "tool/verdict/judge.h"
#include "tool/verdict/stored_samples.h"

namespace spikebench {
namespace {

struct BaselineOptions {
  ProgramOptions run;
  std::string policy;
  std::string from;
  std::string folder = DefaultBaselineFolder();
  std::string format = "text";
};

int RefuseFailures() {
  PrintMessage("Nothing was saved: a baseline holds no failed benchmark.");
  return 1;
}

Drifts DriftsOf(const Comparison& changes) {
  Drifts drifts;
  for (const Finding& finding : changes.findings) {
    if (!finding.base_name.empty())
      drifts[finding.name] = {finding.base_name, DriftOf(finding).value_or(finding.saves)};
  }
  return drifts;
}

int ReportSaved(const Comparison& changes, size_t count, const std::string& noun,
                const std::vector<Path>& files, const BaselineOptions& options) {
  const std::vector<std::string> names(files.begin(), files.end());
  if (options.format == "json") {
    const Json rows = changes.not_comparable.empty()
                          ? Json::parse(RenderJson(changes))["benchmarks"]
                          : Json::array();
    PrintResult(Document({{"schema", 1}, {"files", names}, {"saved", count}, {"changes", rows}}));
  } else {
    constexpr size_t kMostRowsInFull = 40;
    PrintResult(RenderChangesOfSave(changes, changes.findings.size() > kMostRowsInFull));
    PrintResult(
        fmt::format("Saved {} to {}.\n", CountOf(count, noun), Printable(Join(names, " and "))));
  }
  return 0;
}

int ReportSaved(const Comparison& changes, const std::vector<Results>& runs,
                const std::vector<Path>& files, const BaselineOptions& options) {
  if (files.empty()) throw UserError(runs.front().source + " holds no benchmark with a time");
  size_t count = 0;
  for (const Results& run : runs)
    count += static_cast<size_t>(std::ranges::count_if(run.benchmarks, [&](const Benchmark& row) {
      return row.outcome == Outcome::kTimed &&
             !(row.MeasuresMachine() && options.run.programs.method == "counts");
    }));
  return ReportSaved(changes, count, "benchmark", files, options);
}

// A file need not have all the rows, so none is missing from it.
Comparison ChangesByFile(const std::optional<Results>& stored, const Results& run,
                         const Policy& policy) {
  if (!stored) return {.not_comparable = "it had no baseline"};
  Comparison changes = CompareFiles(*stored, run, policy);
  std::erase_if(changes.findings,
                [](const Finding& one) { return one.change == Change::kMissing; });
  return changes;
}

// A file from Windows names its program in that system's way.
void NameItsProgram(Results& results, const BaselineOptions& options) {
  const std::vector<std::string>& named = options.run.programs.programs;
  if (named.empty() && (results.context.contains(kProgramKey) || DeclaresSuite(results.context)))
    return;
  const Path executable =
      named.empty() ? Replaced(TextOf(results.context, "executable"), '\\', "/") : named.front();
  results.context[kProgramKey] = {executable.has_filename() ? executable.filename()
                                                            : Path(options.from).stem()};
}

int SaveFromFile(const BaselineOptions& options, const Policy& policy) {
  if (MethodOf(options.run.programs).value_or(Method::kStored) != Method::kStored)
    throw UserError(
        "a file gives only stored times; leave out --from to keep the program or its counts");
  std::vector<Results> runs = SplitPrograms(ReadResults(options.from));
  if (options.run.programs.programs.size() > (runs.size() == 1 ? 1 : 0))
    throw UserError("with --from, one --program may name the program of a file that has only one");
  const NameFilter selection(policy);
  for (Results& run : runs) {
    ShowWarnings(run);
    NameItsProgram(run, options);
    try {
      BaselineFile(options.folder, run.context);
    } catch (const UserError& error) {
      throw UserError(run.source + ": " + error.what());
    }
    if (options.run.suite) options.run.suite->Narrow(run);
    std::erase_if(run.benchmarks,
                  [&](const Benchmark& row) { return !selection.Includes(row.name); });
  }
  if (std::ranges::all_of(runs, [](const Results& run) { return run.benchmarks.empty(); }))
    throw UserError("the selection matches nothing in " + runs.front().source);
  if (std::ranges::count_if(runs, ReportFailures) > 0) return RefuseFailures();
  std::vector<Path> files;
  std::vector<std::pair<std::string, Comparison>> changes;
  for (Results& run : runs) {
    const std::optional<Results> stored = LoadBaselineReplacedBy(options.folder, run.context);
    changes.emplace_back(TextOf(run.context, kProgramKey), ChangesByFile(stored, run, policy));
    RecordSave(run, stored, DriftsOf(changes.back().second), options.folder);
    std::ranges::copy(SaveBaseline(options.folder, run), std::back_inserter(files));
  }
  return ReportSaved(Merge(std::move(changes)), runs, files, options);
}

// A save is first a check, which also takes the samples that it stores.
Plan PlanSave(std::vector<ProgramUnderTest>& programs, RunSettings settings, const Path& folder) {
  const bool only_counts = settings.method == Method::kCounts;
  if (!only_counts) settings.method.reset();
  settings.may_rebuild = false;
  Plan plan{.policy = settings.policy, .stored_threshold = kStoredBaselineThreshold};
  for (ProgramUnderTest& tested : programs) {
    const Stored stored = LoadStored(tested, folder, settings, {});
    if (stored.times && !only_counts) RequireSameTuning(*stored.times, tested.context);
    RequireWritable(only_counts ? stored.counts_file : BaselineFile(folder, tested.context));
    if (only_counts) tested.processes = 1;
    PlanAgainstBaseline(plan, tested, stored, folder, settings, /*is_brief=*/false);
  }
  DividePlan(plan, settings);
  return plan;
}

int SaveGpuCodeAlone(const ProgramUnderTest& tested, const RunSettings& settings,
                     const BaselineOptions& options) {
  PrintMessage("No time is saved, as " + tested.why_nothing_runs + ".");
  Plan plan{.policy = settings.policy};
  const Comparison changes =
      PlanGpuCode(plan, tested, options.folder).empty() && !plan.parts.empty()
          ? Judge(plan, Log(plan))
          : Comparison();
  const Counts code = tested.count_gpu_code();
  return ReportSaved(changes, code.rows.size(), "CUDA kernel",
                     {SaveGpuCode(tested, code, options.folder)}, options);
}

int Save(const BaselineOptions& options) {
  const RunSettings settings =
      SettingsOf(LoadPolicy({.policy = options.policy}, kCheckThreshold), options.run.programs);
  const Policy& policy = settings.policy;
  if (!options.from.empty()) return SaveFromFile(options, policy);
  std::vector<ProgramUnderTest> programs = SelectPrograms(options.run, policy);
  if (const ProgramUnderTest& first = programs.front(); !first.why_nothing_runs.empty()) {
    if (!settings.Allows(Method::kCounts)) throw UserError(first.why_nothing_runs);
    return SaveGpuCodeAlone(first, settings, options);
  }
  const Plan plan = PlanSave(programs, settings, options.folder);
  const std::vector<JudgedPart> parts = JudgeParts(plan, Measure(plan, settings));
  std::vector<Results> runs;
  for (size_t i = 0; i < programs.size(); ++i) runs.push_back(parts[i].run);
  if (std::ranges::count_if(runs, ReportFailures) > 0) return RefuseFailures();
  std::vector<Path> files;
  std::vector<std::string> notes;
  for (size_t i = 0; i < runs.size(); ++i) {
    const Saved saved = SaveProgram(programs[i], runs[i], options.folder, settings, CountAlone,
                                    DriftsOf(parts[i].comparison));
    std::ranges::copy(saved.files, std::back_inserter(files));
    for (const std::string& note : saved.notes) AddOnce(notes, note);
    try {
      if (programs[i].count_gpu_code && settings.Allows(Method::kCounts))
        files.push_back(SaveGpuCode(programs[i], programs[i].count_gpu_code(), options.folder));
    } catch (const CannotRunHere& cause) {
      notes.push_back(fmt::format("The CUDA kernels' code was not counted, as {}.", cause.what()));
    }
  }
  for (const std::string& note : notes) PrintMessage(Printable(note));
  return ReportSaved(Combine(plan, parts), runs, files, options);
}

int ListStored(const BaselineOptions& options) {
  const Context here = MachineHere();
  std::vector<TableRow> rows = {{"", "machine", "benchmarks", "saved", "commit", "file"}};
  Json entries = Json::array();
  for (const auto& [file, results] : ListBaselines(options.folder)) {
    const std::string described = DescribeMachine(results.context);
    const bool own = described == DescribeMachine(here);
    const std::string machine = described.empty() ? FolderName(results.context) : described;
    const std::string date = TextOf(results.context, "date");
    const std::string commit = results.context.contains("commit")
                                   ? TextOf(results.context, "commit")
                                   : results.benchmarks.back().origin.commit.substr(0, 12);
    rows.push_back({own ? "*" : "", machine, std::to_string(results.benchmarks.size()),
                    date.substr(0, date.find('T')), commit, file});
    entries.push_back({{"file", file.string()},
                       {"machine", machine},
                       {"this_machine", own},
                       {"benchmarks", results.benchmarks.size()},
                       {"date", date},
                       {"commit", commit}});
  }
  Json counts = Json::array();
  for (const Path& name : Glob(options.folder, "counts/*.tsv")) {
    const Path file = options.folder / name;
    const Counts stored = LoadCounts(file).value_or(Counts());
    const std::string toolchain = TextOf(stored.context, "toolchain");
    rows.push_back(
        {"", "any (instruction counts)", std::to_string(stored.rows.size()), "", "", file});
    counts.push_back(
        {{"file", file.string()}, {"toolchain", toolchain}, {"benchmarks", stored.rows.size()}});
  }
  if (options.format == "json") {
    PrintResult(Document({{"schema", 1}, {"baselines", entries}, {"counts", counts}}));
  } else if (rows.size() == 1) {
    PrintMessage("No baseline in " + Shown(options.folder) +
                 "; `spikebench baseline save` makes one.");
  } else {
    PrintResult(FormatTable(rows, "llrlll"));
    PrintMessage("* is this machine: " + DescribeMachine(here));
  }
  return 0;
}

}  // namespace

void AddBaseline(Command& program, SuiteAdder suite) {
  Command baseline = program.Subcommand("baseline", "Store and show baselines",
                                        {"spikebench baseline save", "spikebench baseline list"});
  std::vector<std::string> examples = {"spikebench baseline save --program build/bench",
                                       "spikebench baseline save --from results/results.json"};
  if (suite != nullptr) examples.insert(examples.begin(), "spikebench baseline save --preset full");
  Command save =
      baseline.Subcommand("save", "Measure, and replace those rows of the baseline", examples);
  BaselineOptions& options = save.Runs(Save);
  AddProgramOptions(save, options.run, suite);
  AddBaselineOptions(save, options.run, options.folder,
                     "Save only what this way of comparing needs (default: all)");
  save.Add("--from FILE", options.from, "Adopt these results, for the machine that they name");
  save.Add("--policy FILE", options.policy, "Its programs, and how they are built and run");
  save.AddFormat(options.format);
  save.WarnOfNoEffect({"--argument", "--build", "--device", "--flush-l2", "--processes", "--suite",
                       "--timeout", "--tuning"},
                      "with --from", [&] { return !options.from.empty(); });
  save.WarnOfNoEffect({"--processes"}, "on counts",
                      [&] { return options.run.programs.method == "counts"; });
  save.WarnOfNoEffect({"--ladders"}, "on a save", [] { return true; });
  Command list =
      baseline.Subcommand("list", "Show the stored baselines", {"spikebench baseline list"});
  BaselineOptions& listing = list.Runs(ListStored);
  list.Add("--baselines DIR", listing.folder, "Where baselines are kept");
  list.AddFormat(listing.format);
}

}  // namespace spikebench
