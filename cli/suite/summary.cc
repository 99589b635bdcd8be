#include "cli/suite/summary.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "analysis/statistics.h"
#include "support/table.h"
#include "support/text.h"

namespace spikebench {
namespace {

struct Row {
  const BenchmarkCase* benchmark;
  const Benchmark* result;
  double updates_per_ns;
};

// The quickest process shows the code, where the median shows the neighbours too.
std::vector<Row> TimedRows(const SuiteRun& run) {
  const BenchmarkIndex results = IndexByName(run.Samples());
  std::vector<Row> rows;
  for (const BenchmarkCase& benchmark : run.PickedCases()) {
    const auto found = results.find(benchmark.name);
    if (found == results.end() || found->second->outcome != Outcome::kTimed) continue;
    const Benchmark& result = *found->second;
    rows.push_back({&benchmark, &result,
                    CounterOf(result, "updates").value_or(0) / Minimum(RealTimes(result))});
  }
  return rows;
}

std::string GainOver(const Row& row, const std::string& kernel_id, const std::vector<Row>& table) {
  const Row* other = nullptr;
  for (const Row& candidate : table) {
    if (candidate.benchmark->kernel->id != kernel_id) continue;
    const std::string& axes = candidate.benchmark->axes;
    if (axes == row.benchmark->axes || (axes.empty() && other == nullptr)) other = &candidate;
  }
  if (other == nullptr) return "";
  const double gain = row.updates_per_ns / other->updates_per_ns;
  return fmt::format("{:.{}f}x", gain, gain < 9.995 ? 2 : (gain < 99.95 ? 1 : 0));
}

// "vector" within a back end, "scalar/soa" across two.
std::string ParentName(const KernelRecord& kernel) {
  const std::vector<std::string> parts = Split(kernel.parent_id, '/');
  if (parts.empty()) return "";
  return parts[1] == kernel.backend ? parts[2] : parts[1] + "/" + parts[2];
}

TableRow Cells(const Row& row, const std::vector<Row>& table) {
  const KernelRecord& kernel = *row.benchmark->kernel;
  const auto counter = [&](const char* name) { return CounterOf(*row.result, name).value_or(0); };
  const std::vector<double> times = RealTimes(*row.result);
  const std::string over_parent = GainOver(row, kernel.parent_id, table);
  const std::string naive =
      fmt::format("{}/scalar/naive/{}", kernel.model->name, Name(kernel.precision));
  return {kernel.backend + "/" + kernel.variant + row.benchmark->axes,
          fmt::format("{:.0f}", 1e3 * row.updates_per_ns),
          fmt::format("{:.0f}%", 100 * (Median(times) / Minimum(times) - 1)),
          GainOver(row, naive, table),
          over_parent,
          over_parent.empty() ? "" : ParentName(kernel),
          fmt::format("{:.1f}", row.updates_per_ns * counter("flops") / counter("updates")),
          fmt::format("{:.2f}", counter("intensity")),
          fmt::format("{:.0e}", counter("max_error"))};
}

}  // namespace

std::string RenderLadders(const SuiteRun& run) {
  std::vector<const Model*> models;
  std::map<std::tuple<ptrdiff_t, Precision, size_t>, std::vector<Row>> tables;
  for (const Row& row : TimedRows(run)) {
    const KernelRecord& kernel = *row.benchmark->kernel;
    if (std::ranges::count(models, kernel.model) == 0) models.push_back(kernel.model);
    tables[{std::ssize(models), kernel.precision, row.benchmark->neurons}].push_back(row);
  }
  std::string text;
  for (const auto& [key, table] : tables) {
    const BenchmarkCase& first = *table.front().benchmark;
    std::vector<TableRow> cells = {{"variant", "M updates/s", "noise", "vs naive", "vs parent",
                                    "parent", "GFLOP/s", "FLOP/byte", "error mV"}};
    for (const Row& row : table) cells.push_back(Cells(row, table));
    text +=
        fmt::format("{}, {}, {}\n{}\n", first.kernel->model->name, Name(first.kernel->precision),
                    CountOf(first.neurons, "neuron"), FormatTable(cells, "lrrrrlrrr"));
  }
  if (tables.empty()) return text;
  return text +
         "Speeds are the quickest process's; noise is how much longer the median one took.\n\n";
}

std::vector<std::string> DescribeNotRun(const SuiteRun& run) {
  std::map<std::string, size_t> unavailable;
  for (const BenchmarkCase& benchmark : run.PickedCases()) {
    if (benchmark.unavailable.empty()) continue;
    ++unavailable[benchmark.kernel->backend + ": " + benchmark.unavailable];
  }
  std::vector<std::string> lines;
  lines.reserve(unavailable.size() + 1);
  for (const auto& [reason, count] : unavailable) {
    lines.push_back(fmt::format("Not run: {} of {}.", CountOf(count, "benchmark"), reason));
  }
  const size_t outside =
      PickCases(run.Kernels(), {.sizes = run.ThePick().sizes}).size() - run.PickedCases().size();
  if (outside > 0) {
    lines.push_back(fmt::format("Not run: {} outside this pick; `spikebench list` names all.",
                                CountOf(outside, "benchmark")));
  }
  return lines;
}

}  // namespace spikebench
