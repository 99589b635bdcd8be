#include "tool/suite/selection_options.h"

#include <cstdlib>

#include "kernels/backends.h"
#include "support/text.h"

namespace spikebench {

void AddDeviceOption(Command& command) {
  command.Handle(
      "--device DEVICE",
      [](const std::string& device) { setenv(kOpenCl.device_variable, device.c_str(), 1); },
      "The OpenCL device: its number in `doctor`, or a part of its name");
}

void AddDeviceOption(Command& command, const std::string& kernel) {
  AddDeviceOption(command);
  command.WarnOfNoEffect({"--device"}, "without an opencl kernel",
                         [&] { return !HasPart(kernel, kOpenCl.name); });
}

void AddPresetOptions(Command& command, SelectionOptions& options) {
  command.Add("--preset NAME", options.preset, "A set of benchmarks").OneOf(PresetNames());

  command.Add("--sizes N,N", options.sizes, "These numbers of neurons, not the usual ones");
  AddDeviceOption(command);
}

Selection SelectionOf(const SelectionOptions& options, const std::string& default_preset) {
  const bool unpicked = options.preset.empty() && options.filter.empty();
  return {unpicked ? default_preset : options.preset, options.filter, ParseSizes(options.sizes)};
}

}  // namespace spikebench
