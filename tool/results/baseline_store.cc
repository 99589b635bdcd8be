#include "tool/results/baseline_store.h"

#include <fmt/chrono.h>
#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <map>

#include "support/error.h"
#include "support/text.h"
#include "tool/results/machine.h"
#include "tool/results/origins.h"
#include "tool/results/results_file.h"

namespace spikebench {
namespace {

constexpr double kNewestSchema = 1;
constexpr const char* kSavedKey = "saved_at";

bool NamesItsMachine(const Context& context) {
  return !DescribeMachine(context).empty() ||
         (context.contains(kProgramKey) && context.contains("num_cpus"));
}

// A program's own JSON does not name the processor, so what is adopted from it has another folder.
std::vector<Context> WaysToName(const Context& context) {
  if (!context.contains(kProgramKey) || DescribeMachine(context).empty() ||
      !context.contains("num_cpus"))
    return {context};
  Context unnamed = context;
  unnamed.erase("cpu_model");
  return {context, unnamed};
}

std::string TimeNow() {
  const auto now = std::chrono::system_clock::now();
  return fmt::format("{:%FT%T}.{:03}Z", fmt::gmtime(std::chrono::system_clock::to_time_t(now)),
                     now.time_since_epoch() / std::chrono::milliseconds(1) % 1000);
}

Path DeviceFile(const Path& cpu_file, const std::string& backend, const std::string& model) {
  return cpu_file.parent_path() / (Slug(backend + " " + model) + ".json");
}

Path FileOfRow(const Path& cpu_file, const Context& context, const Benchmark& row) {
  return row.device.empty() || context.contains(kProgramKey)
             ? cpu_file
             : DeviceFile(cpu_file, row.device, DevicesOf(context).at(row.device));
}

Results ReadBaseline(const Path& file) {
  try {
    Results stored = ReadResults(file);
    if (!NamesItsMachine(stored.context))
      throw UserError(Shown(file) + " does not name its machine");
    ReadOrigins(stored);
    return stored;
  } catch (const UserError& error) {
    throw UserError(fmt::format(
        "damaged baseline: {}. Restore it from version control, or move it away and save anew",
        error.what()));
  }
}

std::optional<Results> ReadOwnBaseline(const Path& file, const Context& context) {
  std::error_code error;
  if (!std::filesystem::exists(file, error) && !error) return std::nullopt;
  Results stored = ReadBaseline(file);
  if (ParseNumber(TextOf(stored.context, "schema_version")).value_or(0) > kNewestSchema) {
    throw UserError(Shown(file) + " was written by a newer spikebench; upgrade to use it");
  }
  if (DescribeMachine(stored.context) != DescribeMachine(context)) {
    throw UserError(fmt::format(
        "{} was measured on another machine ({}). Move it away and save a baseline here",
        Shown(file), DescribeMachine(stored.context)));
  }
  return stored;
}

void KeepOtherRows(Results& saved, Results stored, const std::vector<std::string>& retired) {
  std::unordered_map<std::string, size_t> position;
  std::erase_if(stored.benchmarks,
                [&](const Benchmark& row) { return std::ranges::count(retired, row.name) > 0; });
  for (const Benchmark& row : stored.benchmarks) position.emplace(row.name, position.size());
  for (Benchmark& row : saved.benchmarks) {
    if (const auto found = position.find(row.name); found != position.end()) {
      stored.benchmarks[found->second] = std::move(row);
    } else {
      stored.benchmarks.push_back(std::move(row));
    }
  }
  saved.benchmarks = std::move(stored.benchmarks);
}

// What was adopted after the last save replaces those rows. A save takes in all that came before.
std::optional<Results> LoadProgramBaseline(const Path& folder, const Context& context) {
  std::vector<Results> found;
  for (const Context& way : WaysToName(context)) {
    if (auto stored = ReadOwnBaseline(BaselineFile(folder, way), way))
      found.push_back(std::move(*stored));
  }
  if (found.empty()) return std::nullopt;
  if (TextOf(found.back().context, kSavedKey) <= TextOf(found.front().context, kSavedKey))
    return std::move(found.front());
  KeepOtherRows(found.back(), std::move(found.front()), {});
  return std::move(found.back());
}

}  // namespace

std::string FileStemOf(const std::string& program) {
  return RE2::FullMatch(program, R"([\w-]*)") ? program : Slug(program + " " + ShortHash(program));
}

Path DefaultBaselineFolder() {
  std::error_code ignored;
  if (std::filesystem::is_directory("baselines", ignored)) return "baselines";
  const char* data = std::getenv("XDG_DATA_HOME");
  if (data != nullptr && *data == '/') return Path(data) / "spikebench/baselines";
  const char* home = std::getenv("HOME");
  return home == nullptr ? Path("baselines") : Path(home) / ".local/share/spikebench/baselines";
}

Path BaselineFile(const Path& folder, const Context& context) {
  if (!NamesItsMachine(context)) {
    throw UserError(
        "the results do not name their machine, so they cannot be a baseline. Use the JSON "
        "that the program or `spikebench run` wrote, with its context");
  }
  const Path machine = folder / FolderName(context);
  if (!context.contains(kProgramKey)) return machine / "cpu.json";
  return machine / "programs" / (FileStemOf(TextOf(context, kProgramKey)) + ".json");
}

std::optional<Results> LoadBaseline(const Path& folder, const Context& context) {
  if (context.contains(kProgramKey)) return LoadProgramBaseline(folder, context);
  const Path cpu_file = BaselineFile(folder, context);
  std::optional<Results> baseline = ReadOwnBaseline(cpu_file, context);
  for (const auto& [backend, model] : DevicesOf(context)) {
    std::optional<Results> device = ReadOwnBaseline(DeviceFile(cpu_file, backend, model), context);
    if (!device) continue;
    if (!baseline) {
      baseline = std::move(device);
      continue;
    }
    if (!WorkloadMismatch(baseline->context, device->context).empty() ||
        !TuningMismatch(baseline->context, device->context).empty())
      continue;
    for (const auto& [key, value] : device->context) {
      if (key.find(backend) != std::string::npos) baseline->context[key] = value;
    }
    std::ranges::move(device->benchmarks, std::back_inserter(baseline->benchmarks));
  }
  return baseline;
}

std::optional<Results> LoadBaselineReplacedBy(const Path& folder, const Context& context) {
  const Path own = BaselineFile(folder, context);
  if (!DescribeMachine(context).empty()) return LoadBaseline(folder, context);
  for (const Path& file : Glob(folder, "*/programs" / own.filename())) {
    const std::vector<Context> ways = WaysToName(ReadBaseline(folder / file).context);
    if (ways.size() > 1 && BaselineFile(folder, ways.back()) == own)
      return LoadBaseline(folder, ways.front());
  }
  return LoadBaseline(folder, context);
}

std::optional<Results> FindBaselineByNames(const Path& folder, const Context& context,
                                           const std::vector<std::string>& benchmarks,
                                           const std::vector<std::string>& taken) {
  std::map<std::string, Results> found;
  for (const Context& way : WaysToName(context)) {
    for (auto& [file, stored] : ListBaselines(BaselineFile(folder, way).parent_path())) {
      const std::string program = TextOf(stored.context, kProgramKey);
      const BenchmarkIndex rows = IndexByName(stored);
      const auto shared = std::ranges::count_if(
          benchmarks, [&](const std::string& name) { return rows.contains(name); });
      if (2 * shared >= std::ssize(benchmarks) && std::ranges::count(taken, program) == 0)
        found.try_emplace(program, std::move(stored));
    }
  }
  return found.size() == 1 ? std::optional(std::move(found.begin()->second)) : std::nullopt;
}

std::vector<std::string> ProgramsWithBaselines(const Path& folder, const Context& context) {
  std::vector<std::string> programs;
  for (const Context& way : WaysToName(context)) {
    for (const StoredBaseline& stored : ListBaselines(BaselineFile(folder, way).parent_path()))
      programs.push_back(TextOf(stored.results.context, kProgramKey));
  }
  return programs;
}

std::vector<Path> BaselinesOfOtherCoreCounts(const Path& folder, const Context& context) {
  Context any = context;
  any["usable_cores"] = {"0"};
  const std::string name = FolderName(any);
  const Path own = BaselineFile(folder, context).lexically_relative(folder);
  const Path pattern =
      Path(name.substr(0, name.size() - 2) + "[0-9]*c") / own.lexically_relative(*own.begin());
  std::vector<Path> files;
  for (const Path& file : Glob(folder, pattern)) {
    if (file != own) files.push_back(folder / file);
  }
  return files;
}

void RequireSameTuning(const Results& baseline, const Context& context) {
  const std::string mismatch = TuningMismatch(baseline.context, context);
  if (mismatch.empty()) return;
  throw UserError(
      fmt::format("these results cannot join {}: {}. Keep each tuning's baselines in a folder of "
                  "their own, with --baselines",
                  baseline.source, Printable(mismatch)));
}

std::vector<Path> SaveBaseline(const Path& folder, const Results& results,
                               const std::vector<std::string>& retired) {
  const Path cpu_file = BaselineFile(folder, results.context);
  std::map<Path, Results> files;
  for (const Benchmark& row : results.benchmarks) {
    if (row.outcome != Outcome::kTimed) continue;
    files[FileOfRow(cpu_file, results.context, row)].benchmarks.push_back(row);
  }
  const FolderLock lock(cpu_file.parent_path());
  std::vector<std::pair<Path, std::string>> writes;
  for (auto& [file, saved] : files) {
    saved.context = results.context;
    if (saved.context.contains(kProgramKey)) saved.context[kSavedKey] = {TimeNow()};
    std::optional<Results> stored = results.context.contains(kProgramKey)
                                        ? LoadProgramBaseline(folder, results.context)
                                        : ReadOwnBaseline(file, results.context);
    if (stored && !WorkloadMismatch(stored->context, saved.context).empty()) {
      const std::string version = Slug(TextOf(stored->context, "workload_version"));
      writes.emplace_back(Path(file).replace_extension("workload-" + version + ".json"),
                          ReadFile(file));
    } else if (stored) {
      RequireSameTuning(*stored, saved.context);
      KeepOtherRows(saved, std::move(*stored), retired);
    }
    saved = WithoutPrivateNames(std::move(saved));
    WriteOrigins(saved);
    writes.emplace_back(file, ResultsAsLeanJson(saved));
  }
  std::vector<Path> written;
  for (const auto& [file, content] : writes) {
    WriteAtomically(file, content);
    written.push_back(file);
  }
  return written;
}

std::vector<StoredBaseline> ListBaselines(const Path& folder) {
  std::vector<StoredBaseline> baselines;
  std::error_code ignored;
  if (!std::filesystem::exists(folder, ignored)) return baselines;
  for (const Path& file : FilesBelow(folder, {"json"})) {
    baselines.push_back({file, ReadBaseline(file)});
  }
  return baselines;
}

}  // namespace spikebench
