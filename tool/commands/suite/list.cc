#include <unordered_set>

#include "catalogue/cases.h"
#include "support/terminal.h"
#include "support/text.h"
#include "tool/commands/commands.h"
#include "tool/results/json.h"
#include "tool/suite/selection_options.h"

namespace spikebench {
namespace {

struct ListOptions {
  SelectionOptions selection;
  bool kernels = false;
  bool all = false;
  std::string format = "text";
};

Json KernelEntry(const KernelRecord& kernel) {
  const Work work = WorkPerUpdate(kernel);
  return {{"name", kernel.name},
          {"parent", kernel.parent ? Json(Name(*kernel.parent)) : Json()},
          {"change", kernel.change},
          {"approximate", IsApproximate(kernel)},
          {"flops_per_update", work.flops},
          {"bytes_per_update", work.bytes}};
}

int List(const ListOptions& options) {
  const Catalogue catalogue = LoadCatalogue();
  const Selection selection = SelectionOf(options.selection, "");
  std::vector<BenchmarkCase> cases = SelectCases(catalogue, selection);
  if (!options.all) cases = RunnableCases(cases, selection);

  std::string text;
  Json entries = Json::array();
  std::unordered_set<const KernelRecord*> seen;
  for (const BenchmarkCase& benchmark : cases) {
    const KernelRecord* kernel = benchmark.kernel;
    if (options.kernels && (!MeasuresItsKernel(benchmark) || !seen.insert(kernel).second)) continue;
    const std::string& reason = options.kernels ? kernel->unavailable : benchmark.unavailable;
    text += options.kernels ? kernel->name : benchmark.name;
    text += reason.empty() ? "\n" : "\t" + Printable(reason) + "\n";
    entries.push_back(options.kernels ? KernelEntry(*kernel)
                                      : Json{{"name", benchmark.name},
                                             {"kernel", benchmark.id.OfMachine()
                                                            ? Json()
                                                            : Json(Name(benchmark.id.kernel))}});
    if (!reason.empty()) entries.back()["unavailable"] = reason;
  }
  PrintResult(
      options.format == "text"
          ? text
          : Document({{"schema", 1}, {options.kernels ? "kernels" : "benchmarks", entries}}));
  return 0;
}

}  // namespace

void AddList(Command& program) {
  Command command = program.Subcommand("list", "Name the benchmarks or the kernels",
                                       {"spikebench list --preset quick",
                                        "spikebench list --kernels --filter wilson --format json"});
  ListOptions& options = command.Runs(List);
  command.Add("--filter RE", options.selection.filter, "Only the benchmarks whose names match");
  AddPresetOptions(command, options.selection);
  command.Flag("--kernels", options.kernels, "Name kernels, not benchmarks");
  command.Flag("--all", options.all, "Add what cannot run here, with the reason after a tab");
  command.AddFormat(options.format);
}

}  // namespace spikebench
