#include "tool/measure/baselines.h"

#include <fmt/format.h>

#include <fnmatch.h>
#include <algorithm>

#include "support/error.h"
#include "support/text.h"
#include "tool/measure/counting.h"
#include "tool/measure/provenance.h"
#include "tool/results/machine.h"

namespace spikebench {
namespace {

std::string ToolchainOf(const Candidate& candidate) {
  return ToolchainOf(candidate.side.program.file, candidate.context);
}

// The files of counts are named by their toolchains, and others' programs come before that.
std::vector<std::string> OtherToolchains(const Path& file, const std::string& program) {
  std::vector<std::string> names;
  for (const Path& other : Glob(file.parent_path(), "*.tsv")) {
    const std::string stem = other.stem();
    const size_t start = stem.find('.') + 1;
    if (stem.substr(0, start) == (program.empty() ? "" : FileStemOf(program) + "."))
      names.push_back(stem.substr(start));
  }
  return names;
}

// The benchmarks that the selection covers, and that the program no longer has.
std::vector<std::string> RetiredAmong(Results stored, const Candidate& candidate,
                                      const Results& run) {
  stored.context = candidate.context;
  Identify(stored);
  const BenchmarkIndex present = IndexByName(run);
  std::vector<std::string> retired;
  bool shares_a_name = false;
  for (const Benchmark& row : stored.benchmarks) {
    shares_a_name = shares_a_name || present.contains(candidate.renamed(row.name));
    if (candidate.picks(row) && !present.contains(row.name) &&
        std::ranges::count(candidate.unavailable, row.name, &Benchmark::name) == 0)
      retired.push_back(row.name);
  }
  // Two programs may have one name, and saving the second must not empty the first one's baseline.
  if (!candidate.name.empty() && !shares_a_name && !retired.empty() &&
      retired.size() == stored.benchmarks.size()) {
    throw UserError(
        fmt::format("{} has none of the benchmarks of this {}. If it is another program's, keep "
                    "this one's apart with "
                    "--baselines; if it is out of date, move it away",
                    stored.source, Printable(candidate.name)));
  }
  return retired;
}

void SaveItsCounts(const Candidate& candidate, const Results& run, const BaselineSettings& settings,
                   Saved& saved) {
  const std::string toolchain = ToolchainOf(candidate);
  const Path file = CountsFile(settings.folder, candidate.name, toolchain);
  Results stored{Shown(file)};
  for (const auto& [name, count] : LoadCounts(file).value_or(Counts()).rows)
    stored.benchmarks.push_back({name});
  const std::vector<std::string> retired = RetiredAmong(stored, candidate, run);
  std::string obstacle =
      run.context.contains("tuning") ? "a tuning belongs to one machine" : WhyCannotCount();
  Counts counts{run.context};
  if (obstacle.empty()) {
    Side side = candidate.side;
    const BenchmarkIndex rows = IndexByName(run);
    std::erase_if(side.listing.benchmarks, [&](const ListedBenchmark& one) {
      return !rows.contains(one.name) || rows.at(one.name)->outcome != Outcome::kTimed ||
             rows.at(one.name)->MeasuresMachine();
    });
    counts.rows = CountForBaseline(side);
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
        stored.benchmarks.empty() ? "" : " Those in " + Shown(file) + " stay as they were."));
    return;
  }
  counts.context["program"] = {candidate.name};
  counts.context["toolchain"] = {toolchain};
  SaveCounts(file, std::move(counts), retired);
  saved.files.push_back(file);
}

}  // namespace

Stored LoadStored(Candidate& candidate, const BaselineSettings& settings,
                  const std::vector<std::string>& others) {
  Stored stored{LoadBaseline(settings.folder, candidate.context)};
  std::string program = candidate.name;
  if (!stored.times && !program.empty()) {
    std::vector<std::string> names;
    for (const ListedBenchmark& benchmark : candidate.side.listing.benchmarks)
      names.push_back(benchmark.name);
    stored.times = FindBaselineByNames(settings.folder, candidate.context, names, others);
    if (stored.times) program = TextOf(stored.times->context, kProgramKey);
    if (std::filesystem::absolute(candidate.side.program.file)
            .lexically_normal()
            .string()
            .ends_with("/" + program)) {
      candidate.context[kProgramKey].text = candidate.name = program;
    } else if (stored.times) {
      stored.notes.push_back(
          fmt::format("{} has no baseline under its own name, so that of {} is used, which has the "
                      "same benchmarks.",
                      candidate.name, program));
    }
  }
  for (const Path& file : stored.times
                              ? std::vector<Path>()
                              : BaselinesOfOtherCoreCounts(settings.folder, candidate.context))
    stored.notes.push_back(
        Shown(file) + " is for this processor with another number of cores, and was not used.");
  if (!settings.Allows(Method::kCounts)) return stored;
  const std::string toolchain = ToolchainOf(candidate);
  stored.counts_file = CountsFile(settings.folder, program, toolchain);
  stored.counts = LoadCounts(stored.counts_file);
  const std::vector<std::string> toolchains = OtherToolchains(stored.counts_file, program);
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

Saved SaveCandidate(const Candidate& candidate, Results results, const BaselineSettings& settings,
                    bool with_counts) {
  Saved saved;
  const std::optional<Results> stored = LoadBaseline(settings.folder, results.context);
  const std::vector<std::string> retired =
      RetiredAmong(stored.value_or(Results()), candidate, results);
  std::erase_if(results.benchmarks, [&](const Benchmark& row) { return !candidate.picks(row); });
  if (with_counts && settings.Allows(Method::kCounts))
    SaveItsCounts(candidate, results, settings, saved);
  if (settings.method == Method::kCounts) return saved;
  if (settings.Allows(Method::kPairs)) {
    const Origin origin = RecordOrigin(candidate.side.program, candidate.companions, settings.build,
                                       settings.folder, saved.notes);
    for (Benchmark& row : results.benchmarks) row.origin = origin;
  }
  const std::vector<Path> files = SaveBaseline(settings.folder, results, retired);
  saved.files.insert(saved.files.begin(), files.begin(), files.end());
  for (const std::string& name : retired)
    saved.notes.push_back("Dropped " + name + ", which no longer exists.");
  return saved;
}

}  // namespace spikebench
