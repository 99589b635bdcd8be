#pragma once

#include <string>

#include "catalogue/cases.h"
#include "support/command_line.h"

namespace spikebench {

struct SelectionOptions {
  std::string preset;
  std::string filter;
  std::string sizes;
};

// The choice goes into the environment, where the programs that this one starts find it too.
void AddDeviceOption(Command& command);

// For a command that runs one kernel, whose name another option fills in.
void AddDeviceOption(Command& command, const std::string& kernel);

// --preset, --sizes and --device.
void AddPresetOptions(Command& command, SelectionOptions& options);

// `default_preset` applies with neither a preset nor a filter. Throws UserError.
Selection SelectionOf(const SelectionOptions& options, const std::string& default_preset);

}  // namespace spikebench
