#include "catalogue/catalogue.h"
#include "support/error.h"
#include "support/terminal.h"
#include "tool/commands/commands.h"
#include "tool/results/json.h"
#include "tool/suite/selection_options.h"

namespace spikebench {
namespace {

struct SourceOptions {
  std::string kernel;
  std::string format = "text";
};

int ShowSource(const SourceOptions& options) {
  const Catalogue catalogue = LoadCatalogue(DevicesFor(options.kernel));
  const KernelRecord& kernel = FindAnyKernel(catalogue, options.kernel);  // It needs no device.
  if (!kernel.source) {
    throw UserError("only opencl kernels have generated source; `spikebench profile " +
                    kernel.name + " --asm` shows this one's code");
  }
  PrintResult(options.format == "json"
                  ? Document({{"schema", 1}, {"kernel", kernel.name}, {"source", kernel.source()}})
                  : kernel.source());
  return 0;
}

}  // namespace

void AddSource(Command& program) {
  Command command = program.Subcommand("source", "Print the OpenCL C of a kernel",
                                       {"spikebench source wilson/opencl/best/f32"});
  SourceOptions& options = command.Runs(ShowSource);
  command.Add("OPENCL_KERNEL", options.kernel, "MODEL/opencl/VARIANT/PRECISION").Required();
  AddDeviceOption(command);
  command.AddFormat(options.format);
}

}  // namespace spikebench
