#include "tool/suite/suite_run.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "kernels/workloads/step/step_workload.h"
#include "support/rivals.h"
#include "support/terminal.h"
#include "support/text.h"
#include "tool/suite/gpu_code/stored_sass.h"
#include "tool/suite/overview.h"
#include "tool/suite/summary.h"
#include "tool/suite/this_build.h"
#include "tool/suite/tune/tuning_file.h"

namespace spikebench {
namespace {

constexpr int kProcessesOfFullPreset = 3;
constexpr int kProcessesOfStudy = 2;
constexpr double kTimeoutSeconds = 3600;
constexpr size_t kMostNeuronsCounted = 100'000;

// The cases point into the catalogue, and the candidate's functions keep both alive.
struct PickedSuite {
  explicit PickedSuite(const SuiteOptions& options)
      : pick(PickOf(options.pick, "quick")),
        picker(catalogue,
               {pick.preset == "study" ? "quick" : pick.preset, pick.filter, pick.sizes}),
        cases(PickCases(catalogue, pick)) {
    if (!options.exclude.empty()) exclude.emplace(options.exclude);
    std::erase_if(cases,
                  [&](const BenchmarkCase& one) { return exclude && exclude->Finds(one.name); });
    if (cases.empty())
      throw UserError("excluding '" + Printable(options.exclude) + "' leaves no benchmark");
  }

  // A preset does not narrow the kernels whose code is counted, as that takes only seconds.
  [[nodiscard]] bool PicksKernel(const std::string& kernel) const {
    return std::ranges::any_of(
        pick.sizes.empty() ? UsualSizes(kCuda) : pick.sizes, [&](size_t size) {
          const std::string name = fmt::format("{}/{}/n:{}/manual_time", kStep, kernel, size);
          return filter.Finds(name) && !(exclude && exclude->Finds(name));
        });
  }

  Catalogue catalogue = LoadCatalogue();
  Pick pick;
  Pattern filter{pick.filter};
  Picker picker;  // Of the rows to judge. Pairs for all of the study would take an hour.
  std::optional<Pattern> exclude;
  std::vector<BenchmarkCase> cases;
};

std::string WhyCaseIsUncounted(const BenchmarkCase& benchmark) {
  if (benchmark.backend->on_device) return "it runs on a device";
  if (benchmark.backend->has_threads || benchmark.backend->over_ranks)
    return "it has threads or ranks";
  return benchmark.id.neurons > kMostNeuronsCounted ? "its time goes to memory" : "";
}

ListedBenchmark Listed(const BenchmarkCase& benchmark, const TuningFile& tuning, bool flush_l2,
                       bool has_own_sizes) {
  ListedBenchmark listed{
      benchmark.name, benchmark.name, {}, benchmark.repetitions, WhyCaseIsUncounted(benchmark)};
  listed.on_gpu = benchmark.backend->is_gpu;
  // A GPU's rows can share a process only if they have the same arguments.
  if (!benchmark.id.OfMachine() && (!listed.on_gpu || has_own_sizes))
    listed.arguments = {fmt::format("--sizes={}", benchmark.id.neurons)};
  if (benchmark.backend->on_device && flush_l2) listed.arguments.emplace_back("--flush_l2");
  const Settings settings = tuning.For(benchmark.id.kernel, benchmark.id.neurons);
  if (!settings.empty() && IsTunable(benchmark))
    listed.arguments.push_back("--tune=" + Spell(settings));
  return listed;
}

// Two processes show whether a gain holds. The drift is the same at every size, and says little of
// an exact kernel.
std::vector<std::string> RivalsOf(const BenchmarkCase& benchmark,
                                  std::set<const KernelRecord*>& with_drift) {
  if (benchmark.id.OfMachine()) return {};
  const bool is_alone = benchmark.workload->times_kernel_alone;
  const size_t processes =
      benchmark.repetitions > 3 ? 2 : (is_alone || benchmark.repetitions > 1 ? 1 : 0);
  std::vector<std::string> variables(processes, fmt::format("{}=1", kRivalsVariable));
  if (!is_alone) return variables;
  const KernelRecord& kernel = *benchmark.kernel;
  const bool is_telling =
      IsApproximate(kernel) || IsBest(kernel.id) || kernel.id.variant == kernel.backend->plain_rung;
  if (is_telling && with_drift.insert(&kernel).second)
    variables.front() = fmt::format("{}={}", kRivalsVariable, kAndDrift);
  return variables;
}

std::vector<std::string> UnmetRequirements(const Catalogue& catalogue,
                                           const std::vector<std::string>& required) {
  std::vector<std::string> failures;
  for (const std::string& backend : Split(Join(required, ","), ',')) {
    const std::string reason = WhyBackendCannotRun(catalogue, backend);
    if (!reason.empty())
      failures.push_back(fmt::format("{} is required and cannot run: {}", backend, reason));
  }
  return failures;
}

}  // namespace

Candidate SuiteCandidate(const SuiteOptions& options) {
  const auto suite = std::make_shared<const PickedSuite>(options);
  const TuningFile tuning = LoadTuning(options.tuning, suite->catalogue);
  const Path file = options.suite.empty() ? OwnSuite() : Path(options.suite);
  Candidate candidate{"",
                      {"This run", {.file = file, .timeout_s = kTimeoutSeconds}},
                      ContextHere(suite->catalogue)};
  if (suite->pick.preset == "full") candidate.processes = kProcessesOfFullPreset;
  if (suite->pick.preset == "study") {
    candidate.processes = kProcessesOfStudy;
    candidate.side.spares_long_ones = true;
  }
  candidate.context["flush_l2"] = {options.flush_l2 ? "true" : "false"};
  if (!tuning.Summary().empty()) candidate.context["tuning"] = {tuning.Summary()};
  candidate.picks = [suite](const Benchmark& row) {
    return suite->picker.Includes(row.name, row.id) &&
           !(suite->exclude && suite->exclude->Finds(row.name));
  };
  const bool is_whole = suite->pick.filter.empty() && suite->pick.sizes.empty();
  candidate.render = [suite, is_brief = is_whole && !options.ladders](const Results& results) {
    const std::string overview = is_brief ? RenderOverview(results) : "";
    return overview.empty() ? RenderLadders(suite->cases, results) : overview;
  };
  candidate.inputs = {file, options.tuning};
  candidate.failures = UnmetRequirements(suite->catalogue, options.required);
  candidate.notes = DescribeNotRun(
      suite->cases, PickCases(suite->catalogue, {.sizes = suite->pick.sizes}).size());
  if (suite->pick.preset == "study") {
    candidate.notes.emplace_back(
        "A verdict and a baseline cover only those of the study's benchmarks that the quick preset "
        "has too.");
  }
  for (const BenchmarkCase& benchmark : suite->cases) {
    if (!benchmark.unavailable.empty())
      candidate.unavailable.push_back({benchmark.name, Outcome::kSkipped, benchmark.unavailable});
  }
  // A required back end that cannot run is a verdict, and no mistake in the call.
  if (!candidate.failures.empty() && candidate.unavailable.size() == suite->cases.size())
    return candidate;
  candidate.gpu_code = GpuCodeOf(file, suite->catalogue.kernels, [suite](const std::string& name) {
    return suite->PicksKernel(name);
  });
  if (candidate.gpu_code && candidate.unavailable.size() == suite->cases.size()) {
    const Benchmark& first = candidate.unavailable.front();
    candidate.why_nothing_runs = fmt::format("{} cannot run here: {}", first.name, first.message);
    return candidate;
  }
  bool any_kernel = false;
  bool any_ranks = false;
  std::set<const KernelRecord*> with_drift;
  for (const BenchmarkCase& benchmark : RunnableCases(suite->cases, suite->pick)) {
    candidate.side.listing.benchmarks.push_back(
        Listed(benchmark, tuning, options.flush_l2, !suite->pick.sizes.empty()));
    if (options.with_rivals)
      candidate.side.listing.benchmarks.back().first_variables = RivalsOf(benchmark, with_drift);
    any_kernel = any_kernel || !benchmark.id.OfMachine();
    any_ranks = any_ranks || benchmark.backend->over_ranks;
  }
  if (any_ranks) candidate.companions = {file.parent_path() / "spikebench-mpi"};
  if (options.suite.empty() && any_kernel) Warn(WhyBuildIsStale());
  return candidate;
}

Results MeasureSuite(const PickOptions& pick, int processes) {
  Candidate candidate = SuiteCandidate({.pick = pick, .with_rivals = false});
  Results results = MeasureCandidate(candidate, processes > 0 ? processes : candidate.processes);
  ReportFailures(results);
  return results;
}

}  // namespace spikebench
