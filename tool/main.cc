#include <fmt/format.h>

#include <csignal>

#include "support/error.h"
#include "support/interrupt.h"
#include "support/terminal.h"
#include "support/version.h"
#include "tool/commands/commands.h"
#include "tool/programs/link_record.h"

namespace spikebench {
namespace {

int Main(int argc, const char* const* argv) {
  if (const std::optional<int> status = RunAsLinker({argv, argv + argc})) return *status;
  Command program("spikebench", "Benchmarks spiking-neuron kernels, and gates changes on speed.",
                  fmt::format("spikebench {} ({})", Version(), Commit()));
  NameLister names;
  SuiteAdder suite = nullptr;
#ifdef SPIKEBENCH_SUITE
  suite = AddSuiteOptions;
  names = NamesInCatalogue;
#endif
  AddCheck(program, suite);
  AddRun(program, suite);
  AddBaseline(program, suite);
#ifdef SPIKEBENCH_SUITE
  AddSuiteCommands(program);
#else
  AddProfileOfPrograms(program);
#endif
  AddCompare(program);
  AddGate(program);
  AddHistory(program);
  AddBisect(program);
  AddRoofline(program);
  AddPortability(program);
  AddReport(program);
  AddCompletion(program, names);
  return program.ParseAndRun(argc, argv);
}

}  // namespace
}  // namespace spikebench

int main(int argc, char** argv) {
  try {
    return spikebench::Main(argc, argv);
  } catch (const spikebench::Interrupted& interrupted) {
    // Ending by the signal itself tells a calling script to stop too.
    spikebench::PrintMessage("spikebench: interrupted");
    std::signal(interrupted.signal, SIG_DFL);
    std::raise(interrupted.signal);
  } catch (const spikebench::KernelFailure& failure) {
    spikebench::PrintMessage(fmt::format("spikebench: {}", failure.what()));
    return 1;
  } catch (const std::bad_alloc&) {
    spikebench::PrintMessage("spikebench: out of memory");
  } catch (const std::exception& error) {
    spikebench::PrintMessage(fmt::format("spikebench: {}", error.what()));
  }
  return 2;
}
