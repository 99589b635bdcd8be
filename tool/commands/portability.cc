#include "tool/explain/portability.h"

#include <fmt/format.h>

#include <algorithm>

#include "support/error.h"
#include "support/pattern.h"
#include "support/table.h"
#include "support/terminal.h"
#include "support/text.h"
#include "tool/commands/commands.h"
#include "tool/explain/platform_table.h"
#include "tool/render/report/report.h"
#include "tool/results/read/decode.h"
#include "tool/results/results_file.h"

namespace spikebench {
namespace {

struct PortabilityOptions {
  std::vector<std::string> files;
  std::vector<std::string> platforms;
  std::string efficiency = "application";
  bool higher_is_better = false;
  std::string filter;
  std::string plot;
  std::string format = "text";
};

Scores ScoresOfRun(const Results& results, const std::string& platform) {
  ShowWarnings(results);
  return ScoresOf(results, platform);
}

struct Input {
  Scores scores;
  bool has_table = false;
};

bool HigherIsBetter(const PortabilityOptions& options) {
  return options.higher_is_better || options.efficiency == "given";
}

Input ReadInput(const PortabilityOptions& options) {
  const std::vector<std::string> names = ShortNames(options.files);
  Input input;
  for (size_t i = 0; i < names.size(); ++i) {
    const Path file = options.files[i];
    if (std::filesystem::is_directory(file)) {
      Merge(input.scores, ScoresOfRun(ReadResults(file), names[i]));
      continue;
    }
    std::string text = DecodeText(ReadFile(file), Shown(file));
    if (text.find("real_time") != std::string::npos || Trim(text).starts_with('{')) {
      Merge(input.scores, ScoresOfRun(ParseResults(std::move(text), Shown(file)), names[i]));
    } else {
      input.has_table = true;
      Merge(input.scores, ParsePlatformTable(text, Shown(file), HigherIsBetter(options),
                                             names.size() > 1 ? names[i] + "/" : ""));
    }
  }
  return input;
}

// A name may hold a comma itself.
std::vector<std::string> NamedPlatforms(const Scores& scores, const PortabilityOptions& options) {
  std::vector<std::string> names;
  for (const std::string& value : options.platforms) {
    const bool whole = std::ranges::count(scores.platforms, PlatformKey(value), PlatformKey) > 0;
    for (const std::string& name : whole ? std::vector{value} : Split(value, ',')) {
      if (!Trim(name).empty()) names.push_back(name);
    }
  }
  if (names.empty() && !options.platforms.empty()) throw UserError("--platforms names none");
  return FindPlatforms(scores, names);
}

std::string AsText(const std::vector<Portability>& all, const std::vector<std::string>& platforms) {
  std::vector<TableRow> rows = {{"application", "portability"}};
  rows[0].insert(rows[0].end(), platforms.begin(), platforms.end());
  for (const Portability& one : all) {
    rows.push_back({one.application, fmt::format("{:.4f}", one.value)});
    for (const double share : one.efficiencies) {
      rows.back().push_back(share > 0 ? fmt::format("{:.0f}%", 100 * share) : "X");
    }
  }
  return FormatTable(rows, "l" + std::string(platforms.size() + 1, 'r'));
}

int ShowPortability(const PortabilityOptions& options) {
  const Pattern filter(options.filter);
  RequireNotAnInput(options.plot, options.files);
  const Input input = ReadInput(options);
  if (options.higher_is_better && !input.has_table)
    Warn("--higher-is-better has no effect without a table, as results hold times.");
  const std::vector<std::string> platforms = NamedPlatforms(input.scores, options);
  Efficiency efficiency = Efficiency::kApplication;
  if (options.efficiency == "architectural") efficiency = Efficiency::kArchitectural;
  if (options.efficiency == "given") efficiency = Efficiency::kGiven;
  if (efficiency == Efficiency::kGiven && !input.has_table) {
    throw UserError("--efficiency given is for a table whose values are efficiencies");
  }
  for (const Score& score : input.scores.scores) {
    if (efficiency != Efficiency::kGiven || score.speed <= 1) continue;
    throw UserError(
        Printable(fmt::format("{} on {} is {}; an efficiency is a share, such as 0.8 or 80%",
                              score.application, score.platform, score.speed)));
  }
  std::vector<Portability> all = MeasurePortability(input.scores, platforms, efficiency);
  std::erase_if(all, [&](const Portability& one) { return !filter.Finds(one.application); });
  if (all.empty()) throw UserError("no application is left but the machine's own benchmarks");

  const bool higher = input.has_table && HigherIsBetter(options);
  const std::string basis = fmt::format("By {} efficiency over {}. {}", options.efficiency,
                                        CountOf(platforms.size(), "platform"),
                                        higher ? "The values are rates: higher is better."
                                               : "The values are times: lower is better.");
  const Json data = PortabilityData(all, platforms, basis);
  if (!options.plot.empty()) WriteAtomically(options.plot, RenderHtml({.portability = data}));
  Json document = {{"schema", 1}, {"efficiency", options.efficiency}, {"higher_is_better", higher}};
  document.update(data);
  PrintResult(options.format == "json"
                  ? Document(document)
                  : AsText(all, platforms) + "\n" + basis + " X is unsupported, and gives 0.\n");
  return 0;
}

}  // namespace

void AddPortability(Command& program) {
  Command command = program.Subcommand(
      "portability", "Performance portability, from result files or from tables",
      {"spikebench portability laptop.json server.json --plot cascade.html",
       "spikebench portability babelstream.csv --higher-is-better --platforms P100,V100"});
  PortabilityOptions& options = command.Runs(ShowPortability);
  command.Add("FILE", options.files, "A platform's results, or a table with a row for each")
      .Required();
  command.Add("--platforms A,B", options.platforms, "The set of platforms (default: all)");
  command
      .Add("--efficiency KIND", options.efficiency,
           "Against the fastest application, against the peak, or as the table gives it")
      .OneOf({"application", "architectural", "given"});
  command.Flag("--higher-is-better", options.higher_is_better, "A table holds rates, not times");
  command.Add("--filter RE", options.filter, "Show only the applications whose names match");
  command.Add("--plot FILE", options.plot, "Write the cascade plots as an HTML page");
  command.AddFormat(options.format);
}

}  // namespace spikebench
