#include "cli/suite/pick_options.h"

namespace spikebench {

void AddPickOptions(Command& command, PickOptions& options) {
  command.Add("--preset NAME", options.preset, "A set of benchmarks").OneOf({"quick", "full"});
  command.Add("--filter RE", options.filter, "Only the benchmarks whose names match");
  command.Add("--sizes N,N", options.sizes, "These numbers of neurons, not the usual ones");
}

Pick PickOf(const PickOptions& options, const std::string& default_preset) {
  const bool unpicked = options.preset.empty() && options.filter.empty();
  return {unpicked ? default_preset : options.preset, options.filter, ParseSizes(options.sizes)};
}

}  // namespace spikebench
