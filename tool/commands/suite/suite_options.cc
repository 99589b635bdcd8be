#include "tool/commands/program_options.h"
#include "tool/suite/suite_run.h"

namespace spikebench {
namespace {

class ThisSuite final : public SuiteSelector {
 public:
  ThisSuite(Command& command, bool is_for_check) {
    AddPresetOptions(command, options_.selection);
    command.Add("--suite PROGRAM", options_.suite, "Another build of spikebench-suite");
    command.Add("--tuning FILE", options_.tuning, "Settings from `spikebench tune`");
    command.Flag("--flush-l2", options_.flush_l2, "Flush the GPU's L2 cache between iterations");
    command.Flag("--ladders", options_.ladders, "Print every ladder in full, not the overview");
    if (is_for_check)
      command.Add("--require BACKEND", options_.required, "Fail if this back end cannot run");
  }

  [[nodiscard]] std::string OptionInUse() const override {
    for (const auto& [name, is_given] : {std::pair("--preset", !options_.selection.preset.empty()),
                                         {"--sizes", !options_.selection.sizes.empty()},
                                         {"--suite", !options_.suite.empty()},
                                         {"--tuning", !options_.tuning.empty()},
                                         {"--flush-l2", options_.flush_l2},
                                         {"--ladders", options_.ladders},
                                         {"--require", !options_.required.empty()}}) {
      if (is_given) return name;
    }
    return "";
  }

  [[nodiscard]] ProgramUnderTest Select(const std::string& filter,
                                        const std::string& exclude) const override {
    SuiteOptions options = options_;
    options.selection.filter = filter;
    options.exclude = exclude;
    return SuiteUnderTest(options);
  }

  void Narrow(Results& results) const override {
    const Selection selection = SelectionOf(options_.selection, "");
    if (selection.preset.empty() && selection.sizes.empty()) return;
    const Catalogue catalogue = LoadCatalogue(Devices::kLeaveOut);
    const Selector selector(catalogue, selection);
    std::erase_if(results.benchmarks,
                  [&](const Benchmark& row) { return !selector.Includes(row.name, row.id); });
  }

 private:
  SuiteOptions options_;
};

}  // namespace

std::shared_ptr<SuiteSelector> AddSuiteOptions(Command& command, bool is_for_check) {
  return std::make_shared<ThisSuite>(command, is_for_check);
}

}  // namespace spikebench
