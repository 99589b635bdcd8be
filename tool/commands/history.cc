#include <chrono>

#include "support/terminal.h"
#include "support/text.h"
#include "tool/commands/commands.h"
#include "tool/commands/gate_options.h"
#include "tool/commands/verdict_options.h"
#include "tool/render/trend_formats.h"
#include "tool/results/history_store.h"
#include "tool/results/json.h"
#include "tool/results/results_file.h"

namespace spikebench {
namespace {

struct HistoryOptions {
  std::string folder = "history";
  std::string file;
  std::string commit;
  std::optional<double> time_s;
  std::string machine;
  std::string filter;
  VerdictOptions verdict;
};

// Outside git, a commit is any label, and its place in the series is its time.
Stamp StampOf(const HistoryOptions& options, const Results& results) {
  std::string ref = options.commit.empty() ? TextOf(results.context, "commit") : options.commit;
  if (ref.ends_with("-dirty") && options.commit.empty()) {
    throw UserError(results.source + " was measured with uncommitted edits; name its --commit");
  }
  if (ref.empty() || ref == "unknown") ref = "HEAD";
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  Stamp stamp{ref, std::chrono::duration<double>(now).count()};
  if (const auto commit =
          TryGit({}, {"rev-parse", "--verify", "--end-of-options", ref + "^{commit}"})) {
    const auto number = [](const std::vector<std::string>& question) {
      return ParseNumber(Git({}, question)).value_or(0);
    };
    // A shallow clone does not have all the ancestors.
    const bool by_ancestry =
        !options.time_s && Git({}, {"rev-parse", "--is-shallow-repository"}) != "true";
    stamp = {*commit,
             number({"show", "--no-patch", "--no-show-signature", "--format=%ct", *commit, "--"}),
             by_ancestry ? number({"rev-list", "--count", *commit, "--"}) : 0};
  } else if (ref == "HEAD") {
    throw UserError("this is no git repository, so name the run's --commit");
  }
  stamp.time_s = options.time_s.value_or(stamp.time_s);
  return stamp;
}

int Add(const HistoryOptions& options) {
  const Results results = ReadResults(options.file);
  ShowWarnings(results);
  const Path file =
      AddToHistory(options.folder, results, StampOf(options, results), options.machine);
  PrintResult(options.verdict.format == "json" ? Document({{"schema", 1}, {"file", file.string()}})
                                               : "Added " + Shown(file) + "\n");
  return 0;
}

int Show(const HistoryOptions& options) {
  const Policy policy = LoadPolicy({.threshold = options.verdict.threshold,
                                    .policy = ChoosePolicyFile(options.verdict.policy, ".")},
                                   Policy().threshold);
  const Pattern filter(options.filter);
  std::vector<Series> all = ReadHistory(options.folder, std::bind_front(Renamed, policy));
  std::erase_if(all, [&](const Series& series) {
    return !filter.Finds(series.name) && !filter.Finds(series.benchmark);
  });
  if (all.empty())
    throw UserError("the filter '" + Printable(options.filter) + "' matches no benchmark");
  const auto render = options.verdict.format == "json" ? RenderTrendJson : RenderTrendText;
  PrintResult(render(all, FindTrends(all, policy)));
  return 0;
}

HistoryOptions& AddSharedOptions(Command& command, int (*action)(const HistoryOptions&)) {
  HistoryOptions& options = command.Runs(action);
  command.Add("--history DIR", options.folder, "Where the runs are kept");
  command.AddFormat(options.verdict.format);
  return options;
}

}  // namespace

void AddHistory(Command& program) {
  Command show = program.Subcommand(
      "history", "Find steps and slow drift over commits",
      {"spikebench history add results.json", "spikebench history --filter wilson"});
  HistoryOptions& showing = AddSharedOptions(show, Show);
  show.Add("--filter RE", showing.filter, "Only the benchmarks whose names match");
  show.Add("--threshold SHARE", showing.verdict.threshold,
           "The least change to report (default 3%)");
  show.Add("--policy FILE", showing.verdict.policy,
           "The gate's policy, for its renames and thresholds");

  Command add = show.Subcommand("add", "Store one commit's run",
                                {"spikebench history add results.json --machine runner-a"});
  HistoryOptions& adding = AddSharedOptions(add, Add);
  add.Add("FILE", adding.file, "Google Benchmark JSON or CSV").Required();
  add.Add("--commit REF", adding.commit,
          "The commit (default: the one that the file names, or HEAD)");
  add.Add("--time SECONDS", adding.time_s,
          "Its place in the series, since 1970 (default: by ancestry)")
      .Within(0, 1e11);
  add.Add("--machine NAME", adding.machine,
          "The series' machine (default: from the file's context)");
}

}  // namespace spikebench
