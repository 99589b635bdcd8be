#include <fmt/format.h>

#include "support/table.h"
#include "support/terminal.h"
#include "tool/commands/commands.h"
#include "tool/results/json.h"
#include "tool/results/machine.h"
#include "tool/suite/profile/bare_loop.h"
#include "tool/suite/selection_options.h"
#include "tool/suite/steadiness.h"
#include "tool/suite/this_build.h"

namespace spikebench {
namespace {

struct DoctorOptions {
  double seconds = 2;
  std::string format = "text";
};

Json Examine(const DoctorOptions& options) {
  const Catalogue catalogue = LoadCatalogue();
  const Context context = ContextHere(catalogue);
  Json backends = Json::array();
  for (const std::string& backend : BackendNames()) {
    const std::string reason = WhyBackendCannotRun(catalogue, backend);
    const std::string devices = TextOf(context, backend + "_devices");
    std::string detail = reason.empty() ? TextOf(context, "device_" + backend) : reason;
    if (devices.find(';') != std::string::npos) detail += ", of " + devices;
    backends.push_back({{"name", backend}, {"available", reason.empty()}, {"detail", detail}});
  }
  const BareLoop loop = RunBareLoop({OwnSuite(), catalogue.kernels.front().id, 576}, 1);
  const Noise noise = MeasureNoise(options.seconds);
  Json advice = Json::array();
  for (const Advice& one : AdviseOnSettings(noise)) {
    advice.push_back({{"finding", one.finding}, {"remedy", one.remedy}});
  }
  return {
      {"schema", 1},
      {"machine", DescribeMachine(context)},
      {"backends", backends},
      {"hardware_counters", loop.no_counters.empty() ? "available" : "none: " + loop.no_counters},
      {"noise", {{"median", noise.median}, {"worst_tenth", noise.worst_tenth}}},
      {"advice", advice}};
}

std::string FindingsAsText(const Json& found) {
  std::vector<TableRow> rows;
  for (const Json& backend : found["backends"]) {
    rows.push_back({backend["name"], backend["available"] ? "yes" : "no", backend["detail"]});
  }
  std::string text = fmt::format(
      "{}\n\n{}\nHardware counters: {}.\nNoise: a fixed loop mostly takes {:.1f}% longer than at "
      "best, and {:.1f}% or more a tenth of the time.\n\n{}\n",
      found["machine"].get<std::string>(), FormatTable(rows, "lll"),
      found["hardware_counters"].get<std::string>(), 100 * found["noise"]["median"].get<double>(),
      100 * found["noise"]["worst_tenth"].get<double>(),
      found["advice"].empty() ? "Nothing needs changing." : "For steadier numbers:");
  for (const Json& one : found["advice"]) {
    text += fmt::format("- {}.\n    {}\n", one["finding"].get<std::string>(),
                        one["remedy"].get<std::string>());
  }
  return text;
}

int Doctor(const DoctorOptions& options) {
  const Json found = Examine(options);
  PrintResult(options.format == "json" ? Document(found) : FindingsAsText(found));
  return 0;
}

}  // namespace

void AddDoctor(Command& program) {
  Command command =
      program.Subcommand("doctor", "What can run here, how noisy it is, and what would steady it",
                         {"spikebench doctor"});
  DoctorOptions& options = command.Runs(Doctor);
  command.Add("--seconds S", options.seconds, "How long to watch the noise").Within(0, 3600);
  AddDeviceOption(command);
  command.AddFormat(options.format);
}

}  // namespace spikebench
