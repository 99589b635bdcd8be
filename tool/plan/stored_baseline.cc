#include "tool/plan/stored_baseline.h"

#include <fmt/format.h>

#include <fnmatch.h>
#include <algorithm>
#include <cmath>

#include "support/error.h"
#include "support/text.h"
#include "tool/programs/provenance.h"
#include "tool/programs/valgrind.h"
#include "tool/results/machine.h"

namespace spikebench {
namespace {

std::string ToolchainOf(const ProgramUnderTest& tested) {
  return ToolchainOf(tested.build.program.file, tested.context);
}

// Counts that are saved anew may have the very figures that this machine's times have outranked.
void ForgetOlderCounts(Results times, const Path& file, const Results& run, const Path& folder) {
  const Counts counts = LoadCounts(file).value_or(Counts());
  const BenchmarkIndex counted = IndexByName(run);
  size_t forgotten = 0;
  for (Benchmark& row : times.benchmarks) {
    if (!counted.contains(row.name) || !counts.rows.contains(row.name)) continue;
    forgotten += std::erase(row.saves.older_counts, counts.rows.at(row.name).instructions);
  }
  if (forgotten > 0) SaveBaseline(folder, times);
}

// The benchmarks that the selection covers, and that the program no longer has.
std::vector<std::string> RetiredAmong(Results stored, const ProgramUnderTest& tested,
                                      const Results& run) {
  stored.context = tested.context;
  Identify(stored);
  const BenchmarkIndex present = IndexByName(run);
  std::vector<std::string> retired;
  bool shares_a_name = false;
  for (const Benchmark& row : stored.benchmarks) {
    shares_a_name = shares_a_name || present.contains(tested.renamed(row.name));
    if (tested.selects(row) && !present.contains(row.name) &&
        std::ranges::count(tested.unavailable, row.name, &Benchmark::name) == 0)
      retired.push_back(row.name);
  }
  // Two programs may have one name, and saving the second must not empty the first one's baseline.
  if (!tested.name.empty() && !shares_a_name && !retired.empty() &&
      retired.size() == stored.benchmarks.size()) {
    throw UserError(
        fmt::format("{} has none of the benchmarks of this {}. If it is another program's, keep "
                    "this one's apart with "
                    "--baselines; if it is out of date, move it away",
                    stored.source, Printable(tested.name)));
  }
  return retired;
}

void SaveItsCounts(const ProgramUnderTest& tested, const Results& run, const Path& folder,
                   const RunSettings& settings, const CountingFunction& count, Saved& saved) {
  const std::string toolchain = ToolchainOf(tested);
  const Path file = CountsFile(folder, tested.name, toolchain);
  Results stored{Shown(file)};
  for (const auto& row : LoadCounts(file).value_or(Counts()).rows)
    stored.benchmarks.push_back({row.first});
  const std::vector<std::string> retired = RetiredAmong(stored, tested, run);
  std::string obstacle =
      run.context.contains("tuning") ? "a tuning belongs to one machine" : WhyCannotCount();
  Counts counts{run.context};
  if (obstacle.empty()) {
    ProgramUnderTest timed = tested;
    const BenchmarkIndex rows = IndexByName(run);
    std::erase_if(timed.build.listing.benchmarks, [&](const ListedBenchmark& one) {
      return !rows.contains(one.name) || rows.at(one.name)->outcome != Outcome::kTimed ||
             rows.at(one.name)->MeasuresMachine();
    });
    counts.rows = count(timed);
    if (counts.rows.empty()) return;
    const auto is_counted = [](const auto& row) { return row.second.absence.empty(); };
    // An older count must not outlive the code that it was taken of.
    if (stored.benchmarks.empty() && std::ranges::none_of(counts.rows, is_counted))
      obstacle = "none of its benchmarks has one: " + counts.rows.begin()->second.absence;
  }
  if (!obstacle.empty()) {
    if (settings.method == Method::kCounts)
      throw UserError("no instruction counts can be saved, as " + obstacle);
    saved.notes.push_back(fmt::format(
        "No instruction counts were saved, as {}.{}", obstacle,
        stored.benchmarks.empty() ? ""
                                  : " Those in " + Shown(file) +
                                        " stay as they were, and this machine will not use them."));
    return;
  }
  counts.context["program"] = {tested.name};
  counts.context["toolchain"] = {toolchain};
  SaveCounts(file, std::move(counts), retired);
  saved.files.push_back(file);
}

}  // namespace

Stored LoadStored(ProgramUnderTest& tested, const Path& folder, const RunSettings& settings,
                  const std::vector<std::string>& others) {
  Stored stored{LoadBaseline(folder, tested.context)};
  std::string program = tested.name;
  if (!stored.times && !program.empty()) {
    std::vector<std::string> names;
    for (const ListedBenchmark& benchmark : tested.build.listing.benchmarks)
      names.push_back(benchmark.name);
    stored.times = FindBaselineByNames(folder, tested.context, names, others);
    if (stored.times) program = TextOf(stored.times->context, kProgramKey);
    if (std::filesystem::absolute(tested.build.program.file)
            .lexically_normal()
            .string()
            .ends_with("/" + program)) {
      tested.context[kProgramKey].text = tested.name = program;
    } else if (stored.times) {
      stored.notes.push_back(
          fmt::format("{} has no baseline under its own name, so that of {} is used, which has the "
                      "same benchmarks.",
                      tested.name, program));
    }
  }
  for (const Path& file :
       stored.times ? std::vector<Path>() : BaselinesOfOtherCoreCounts(folder, tested.context))
    stored.notes.push_back(
        Shown(file) + " is for this processor with another number of cores, and was not used.");
  if (!settings.Allows(Method::kCounts)) return stored;
  const std::string toolchain = ToolchainOf(tested);
  stored.counts_file = CountsFile(folder, program, toolchain);
  stored.counts = LoadCounts(stored.counts_file);
  std::vector<std::string> toolchains;
  for (const Path& file : CountsFilesOf(folder, program)) {
    const std::string stem = file.stem();
    toolchains.push_back(stem.substr(stem.find('.') + 1));
  }
  if (!stored.counts && !toolchains.empty() && (!stored.times || settings.method)) {
    stored.notes.push_back(
        fmt::format("The stored counts are from another toolchain ({}), and this one is {}.",
                    Join(toolchains, ", "), Slug(toolchain)));
  }
  return stored;
}

std::set<std::string> StoredProgramsLike(const std::vector<std::string>& patterns,
                                         const Path& folder, const Context& context) {
  std::vector<std::string> stored = ProgramsWithBaselines(folder, context);
  for (const Path& file : Glob(folder, "counts/*.*.tsv"))
    stored.push_back(TextOf(LoadCounts(folder / file).value_or(Counts()).context, "program"));
  std::set<std::string> programs;
  for (const std::string& pattern : patterns) {
    for (const std::string& name : stored) {
      if (fnmatch(Path(pattern).filename().c_str(), Path(name).filename().c_str(), 0) == 0)
        programs.insert(name);
    }
  }
  return programs;
}

void RecordSave(Results& run, const std::optional<Results>& stored, const Drifts& drifts,
                const Path& folder, const Path& own_counts) {
  const auto date_of = [](const Results& results) {
    return TextOf(results.context, "date").substr(0, 10);
  };
  const bool goes_on = stored && WorkloadMismatch(stored->context, run.context).empty();
  const BenchmarkIndex before = goes_on ? IndexByName(*stored) : BenchmarkIndex();
  for (Benchmark& row : run.benchmarks) {
    const auto drift = drifts.find(row.name);
    const auto old = before.find(drift == drifts.end() ? row.name : drift->second.first);
    row.saves = {date_of(stored && old != before.end() ? *stored : run)};
    if (old != before.end() && !old->second->saves.first_date.empty())
      row.saves = {old->second->saves.first_date, old->second->saves.drift};
    if (row.saves.first_date.empty()) row.saves.first_date = "an unknown day";
    if (drift != drifts.end()) row.saves.drift = drift->second.second;
  }
  for (const Path& file : CountsFilesOf(folder, TextOf(run.context, kProgramKey))) {
    const Counts counts = LoadCounts(file).value_or(Counts());
    for (Benchmark& row : run.benchmarks) {
      const auto count = counts.rows.find(row.name);
      if (count == counts.rows.end() || !count->second.absence.empty()) continue;
      if (file == own_counts) {
        row.saves.own_count = count->second.instructions;
      } else {
        row.saves.older_counts.push_back(count->second.instructions);
      }
    }
  }
}

CountsAge AgeOf(const InstructionCount& count, const Benchmark& times) {
  const SaveRecord& saves = times.saves;
  if (saves.first_date.empty() || !count.absence.empty() ||
      std::abs(count.instructions - saves.own_count) <= kCountsThreshold * saves.own_count)
    return CountsAge::kSame;
  return std::ranges::count(saves.older_counts, count.instructions) > 0 ? CountsAge::kOlder
                                                                        : CountsAge::kNewer;
}

Saved SaveProgram(const ProgramUnderTest& tested, Results results, const Path& folder,
                  const RunSettings& settings, const CountingFunction& count,
                  const Drifts& drifts) {
  Saved saved;
  const std::optional<Results> stored = LoadBaseline(folder, results.context);
  const std::vector<std::string> retired =
      RetiredAmong(stored.value_or(Results()), tested, results);
  std::erase_if(results.benchmarks, [&](const Benchmark& row) { return !tested.selects(row); });
  if (count && settings.Allows(Method::kCounts))
    SaveItsCounts(tested, results, folder, settings, count, saved);
  const Path counts_file = CountsFile(folder, tested.name, ToolchainOf(tested));
  if (settings.method == Method::kCounts) {
    if (stored) ForgetOlderCounts(*stored, counts_file, results, folder);
    return saved;
  }
  // Without a function, the run has just been checked against the stored counts.
  RecordSave(results, stored, drifts, folder, count && saved.files.empty() ? Path() : counts_file);
  if (settings.Allows(Method::kPairs)) {
    const Origin origin =
        RecordOrigin(tested.build, tested.companions, settings.policy.build, folder, saved.notes);
    for (Benchmark& row : results.benchmarks) row.origin = origin;
  }
  const std::vector<Path> files = SaveBaseline(folder, results, retired);
  saved.files.insert(saved.files.begin(), files.begin(), files.end());
  for (const std::string& name : retired)
    saved.notes.push_back("Dropped " + name + ", which no longer exists.");
  return saved;
}

Path GpuCodeFile(const Path& folder, const Counts& code) {
  return folder / "counts/cuda" / (Slug(TextOf(code.context, "toolchain")) + ".tsv");
}

Path SaveGpuCode(const ProgramUnderTest& tested, const Counts& code, const Path& folder) {
  Path file = GpuCodeFile(folder, code);
  std::vector<std::string> retired;
  for (const auto& [name, count] : LoadCounts(file).value_or(Counts()).rows) {
    if (tested.selects_gpu_kernel(name) && !code.rows.contains(name)) retired.push_back(name);
  }
  SaveCounts(file, code, retired);
  return file;
}

}  // namespace spikebench
