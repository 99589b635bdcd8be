#include <fmt/format.h>

#include "support/child.h"
#include "support/error.h"
#include "support/table.h"
#include "support/terminal.h"
#include "support/text.h"
#include "tool/commands/commands.h"
#include "tool/results/json.h"
#include "tool/suite/cluster_config.h"

namespace spikebench {
namespace {

struct ClusterOptions {
  std::string config;
  std::string out;
  bool dry_run = false;
  std::string format = "text";
};

std::string ForShell(const std::string& word) {
  constexpr std::string_view kPlain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,:/";
  if (!word.empty() && word.find_first_not_of(kPlain) == std::string::npos) return word;
  return "'" + Replaced(word, '\'', R"('\'')") + "'";
}

std::string CircuitText(const Json& result) {
  if (!result.contains("real_time_factor")) return "";
  const std::string rate = result["rate_hz"].is_null()
                               ? ""
                               : fmt::format("{:.1f} Hz, and ", result["rate_hz"].get<double>());
  return fmt::format("{}a real-time factor of {:.3g}\n", rate,
                     result["real_time_factor"].get<double>());
}

std::string OutcomeText(const Json& result) {
  if (result.contains("spikes")) {
    return fmt::format("{} spikes in {} steps, with the checksum {}\n", result["spikes"].dump(),
                       result["steps"].dump(), result["spike_checksum"].get<std::string>()) +
           CircuitText(result);
  }
  std::string text;
  for (const Json& one : result.value("results", Json::array())) {
    text += fmt::format("{}: {}, at step {}\n", one["image"].get<std::string>(),
                        one["label"].get<std::string>(), one["step"].dump());
  }
  if (!result.contains("estimates")) return text;
  std::vector<TableRow> rows = {{"current", "rate, Hz", "95% interval"}};
  const auto rate = [](const Json& value) { return fmt::format("{:.3f}", value.get<double>()); };
  for (const Json& one : result["estimates"]) {
    rows.push_back({fmt::format("{}", one["current"].get<double>()), rate(one["rate_hz"]),
                    one["rate_low_hz"].is_null()
                        ? ""
                        : rate(one["rate_low_hz"]) + " to " + rate(one["rate_high_hz"])});
  }
  return FormatTable(rows, "rrr");
}

std::string AsText(const Json& result) {
  const auto time = [](const Json& seconds) { return FormatDuration(1e9 * seconds.get<double>()); };
  std::vector<TableRow> rows = {{"rank", "host", "kernel", "share", "work"}};
  for (const Json& rank : result["ranks"]) {
    rows.push_back({rank["rank"].dump(), rank["host"], rank["kernel"], rank["share"].dump(),
                    time(rank["work_s"])});
  }
  return fmt::format("{}\n{}\n{:.0f} M updates/s in {}: work {}, communication {}, waiting {}\n",
                     OutcomeText(result), FormatTable(rows, "rllrr"),
                     result["updates_per_second"].get<double>() / 1e6, time(result["seconds"]),
                     time(result["work_s"]), time(result["communication_s"]),
                     time(result["waiting_s"]));
}

int Cluster(const ClusterOptions& options) {
  const ClusterConfig config = ReadClusterConfig(options.config);
  std::vector<std::string> command = MpirunCommand(config.groups, config.program);
  if (options.dry_run) {
    const Json words = command;
    for (std::string& word : command) word = ForShell(word);
    PrintResult(options.format == "json" ? Document({{"schema", 1}, {"command", words}})
                                         : Join(command, " ") + "\n");
    return 0;
  }
  if (const std::string reason = WhyNoMpi(); !reason.empty())
    throw UserError("mpi cannot run here: " + reason);
  if (!options.out.empty()) {
    RequireNotAnInput(options.out, {options.config});
    RequireWritable(options.out);
  }
  const Exit exit = RunToEnd({.command = command, .last_words = kLostRank});
  const size_t start = exit.output.find(R"({"schema")");
  if (!exit.failure.empty() || start == std::string::npos) {
    throw KernelFailure(
        CauseOfFailure(exit.errors + "\n" + exit.output + "\n" + exit.failure, exit.code));
  }
  const Json result = ParseJson(exit.output.substr(start, exit.output.find('\n', start) - start),
                                "rank 0's result");
  if (!options.out.empty()) WriteAtomically(options.out, Document(result));
  PrintResult(options.format == "json" ? Document(result) : AsText(result));
  return 0;
}

}  // namespace

void AddCluster(Command& program) {
  Command command =
      program.Subcommand("cluster", "Run a workload over MPI, as a short JSON file describes it",
                         {"spikebench cluster examples/cluster/firing_rate.json",
                          "spikebench cluster examples/cluster/two_hosts.json --dry-run"});
  ClusterOptions& options = command.Runs(Cluster);
  command.Add("CONFIG", options.config, "Hosts, ranks, kernels, workload and size").Required();
  command.Flag("--dry-run", options.dry_run, "Print the mpirun command, for a batch script");
  command.Add("--out FILE", options.out, "Also write the result here, as JSON");
  command.AddFormat(options.format);
  command.WarnOfNoEffect({"--out"}, "with --dry-run", [&] { return options.dry_run; });
}

}  // namespace spikebench
