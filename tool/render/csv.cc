#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "support/references.h"
#include "support/text.h"
#include "tool/explain/rungs.h"
#include "tool/render/phrases.h"
#include "tool/render/verdict_formats.h"

namespace spikebench {
namespace {

// A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
std::string TextCell(std::string_view text) {
  const std::string shown = Printable(text);
  const bool formula = Trim(shown).find_first_of("=+-@") == 0;
  return fmt::format(R"("{}{}")", formula ? "'" : "", Replaced(shown, '"', R"("")"));
}

std::string NumberCell(const std::optional<double>& value) {
  return value && std::isfinite(*value) ? fmt::format("{:.9g}", *value) : "";
}

std::vector<std::string> RungCells(const RungResult& rung) {
  const BenchmarkId& id = rung.id;
  const std::optional<Ratio>& gain = rung.gain;
  const double unknown = std::nan("");
  return {TextCell(id.workload),
          TextCell(id.kernel.model),
          TextCell(id.kernel.backend),
          TextCell(id.kernel.variant),
          TextCell(Name(id.kernel.precision)),
          std::to_string(id.neurons),
          NumberCell(1e9 * rung.updates_per_ns),
          NumberCell(rung.speed_up),
          TextCell(rung.parent),
          NumberCell(gain ? gain->value : unknown),
          NumberCell(gain ? NoiseOf(*gain) : unknown),
          NumberCell(rung.roof ? rung.ShareOfRoof() : unknown),
          TextCell(rung.roof ? rung.roof->bound : ""),
          NumberCell(rung.drift_ms)};
}

}  // namespace

std::string RenderRunCsv(const Results& results) {
  const std::vector<RungResult> rungs = RungsOf(results, CeilingsOf(results));
  std::vector<std::string> own;
  if (!rungs.empty()) {
    own = {"workload",
           "model",
           "backend",
           "variant",
           "precision",
           "neurons",
           "updates_per_second",
           "speed_up",
           "parent",
           kGain,
           kGainNoise,
           "share_of_roof",
           "bound",
           kDrift};
  }
  std::set<std::string> counters;
  for (const Benchmark& row : results.benchmarks) {
    for (const Sample& sample : row.samples) {
      for (const auto& [name, value] : sample.counters) counters.insert(name);
    }
  }
  for (const std::string& name : own) counters.erase(name);
  std::vector<std::string> cells = {
      "name,iterations,real_time,cpu_time,time_unit,label,error_occurred,error_message"};
  cells.insert(cells.end(), own.begin(), own.end());
  std::ranges::transform(counters, std::back_inserter(cells), TextCell);
  std::string text = Join(cells, ",") + "\n";
  auto rung = rungs.begin();
  for (const Benchmark& row : results.benchmarks) {
    if (row.outcome != Outcome::kTimed) {
      text += fmt::format("{},,,,,,{},{}{}\n", TextCell(row.name), row.outcome == Outcome::kFailed,
                          TextCell(row.message), std::string(own.size() + counters.size(), ','));
      continue;
    }
    const Sample& sample = Quickest(row);
    cells = rung != rungs.end() && rung->benchmark == &row ? RungCells(*rung++)
                                                           : std::vector<std::string>(own.size());
    cells.insert(cells.begin(), {TextCell(row.name), fmt::format("{:.0f}", sample.iterations),
                                 NumberCell(sample.real_ns), NumberCell(sample.cpu_ns), "ns",
                                 TextCell(row.label), "", ""});
    for (const std::string& name : counters) {
      const std::optional<double> value = CounterOf(sample, name);
      cells.push_back(NumberCell(value ? value : CounterOf(row, name)));
    }
    text += Join(cells, ",") + "\n";
  }
  return text;
}

std::string RenderCsv(const Comparison& comparison) {
  std::string text =
      "name,verdict,base_ns,new_ns,clock,ratio,ratio_low,ratio_high,detectable,accepted,remarks,"
      "run_verdict,run_summary\n";
  const std::string of_run =
      fmt::format("{},{}", Name(VerdictOf(comparison)), TextCell(Headline(comparison)));
  for (const Finding& finding : comparison.findings) {
    const double unknown = std::nan("");
    const Ratio ratio = finding.ratio.value_or(Ratio{unknown, unknown, unknown});
    text += fmt::format(
        "{},{},{},{},{},{},{},{},{},{},{},{}\n", TextCell(finding.name), Name(finding.change),
        NumberCell(finding.base_ns), NumberCell(finding.new_ns), Name(finding.clock),
        NumberCell(ratio.value), NumberCell(ratio.low), NumberCell(ratio.high),
        NumberCell(Detectable(finding)), finding.accepted, TextCell(Remarks(finding)), of_run);
  }
  return text;
}

}  // namespace spikebench
