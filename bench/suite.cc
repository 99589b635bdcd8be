#include "bench/suite.h"

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "bench/loop.h"
#include "bench/runner.h"
#include "catalogue/tuning.h"
#include "support/command_line.h"
#include "support/error.h"
#include "support/text.h"

namespace spikebench {
namespace {

struct Options {
  Selection selection;
  bool flush_l2 = false;
  double loop = 0;  // A count, which may be written as 1e6.
  std::string perf_control;
  std::string reference;
  Settings settings;
  std::optional<Seat> seat;
};

// Google Benchmark removes its own flags first, and this command parses the rest.
Command OwnFlags(Options& options) {
  Command command("spikebench-suite", "spikebench-suite's own flags");
  command.Add("--preset NAME", options.selection.preset,
              "Only the benchmarks of a preset: " + Join(PresetNames(), ", "));
  command.Handle(
      "--sizes N,N", [&](const std::string& text) { options.selection.sizes = ParseSizes(text); },
      "These numbers of neurons, not the usual ones");
  command.Flag("--flush_l2", options.flush_l2, "Flush the GPU's L2 cache between iterations");
  command.Handle(
      "--device DEVICE",
      [](const std::string& device) { setenv(kOpenCl.device_variable, device.c_str(), 1); },
      "The OpenCL device: its number, or a part of its name");
  command.Handle(
      "--tune NAME=VALUE,..",
      [&](const std::string& text) { options.settings = ParseSettingsText(text); },
      "Settings for every selected benchmark");
  command.Add("--rival NAME", options.reference,
              "Add each row's speed over this benchmark's, measured by turns, as `gain`");
  command.Add("--loop N", options.loop, "Run one benchmark's timed loop alone, for a profiler")
      .Within(1, 1e15);
  command.Add("--perf_control A,B", options.perf_control, "With it: the pipes of perf's --control");
  command.Handle(
      "--turns SEAT", [&](const std::string& text) { options.seat = ParseSeat(text); },
      "Take turns with another build; `spikebench check` and `gate` give this");
  return command;
}

void PrintHelp() {
  benchmark::PrintDefaultHelp();
  Options unused;
  std::puts(OwnFlags(unused).Help().c_str());
}

// Starting a device's driver takes most of a second and much memory, which a CPU benchmark should
// not pay. Nor should the run of no benchmark, which the gate takes for their idle use.
bool NamesOnlyCpuBenchmarks(const std::string& filter) {
  if (filter == "^$") return true;
  return !filter.empty() && std::ranges::all_of(Split(filter, '|'), [](const std::string& part) {
    const std::string name = part.size() < 2 ? "" : part.substr(1, part.size() - 2);
    return part == ExactPattern(name) && DeviceBackendIn(name) == nullptr && ParseBenchmarkId(name);
  });
}

int RunSuite(Options options, const CatalogueLoader& load) {
  const std::string filter = benchmark::GetBenchmarkFilter();
  const Catalogue catalogue =
      load(NamesOnlyCpuBenchmarks(filter) ? Devices::kLeaveOut : Devices::kProbe);
  // The library filters too. Doing it first saves registering thousands of benchmarks to run one,
  // and gives a reason if the filter selects only benchmarks that cannot run.
  if (filter != "all" && !filter.starts_with('-')) options.selection.filter = filter;
  const std::vector<BenchmarkCase> picked = SelectCases(catalogue, options.selection);
  std::vector<BenchmarkCase> cases = RunnableCases(picked, options.selection);
  for (const BenchmarkCase& c : picked) {
    if (c.too_large) fmt::print(stderr, "Skipped {}: {}\n", c.name, c.unavailable);
  }

  for (BenchmarkCase& c : cases) {
    c.tuning.flush_l2 = options.flush_l2;
    if (options.settings.empty()) continue;
    if (!IsTunable(c)) throw UserError("--tune does not apply to " + c.name);
    c.tuning = Applied(c.tuning, options.settings, *c.kernel);
  }

  if (options.loop > 0) {
    if (cases.size() > 1) {
      throw UserError(fmt::format("--loop runs one benchmark, and {} are picked", cases.size()));
    }
    RunBareLoop(cases.front(), static_cast<size_t>(options.loop), options.perf_control);
    return 0;
  }

  for (const auto& [key, value] : DescribeContext(catalogue)) {
    benchmark::AddCustomContext(key, value);
  }
  if (options.flush_l2) benchmark::AddCustomContext("flush_l2", "true");
  if (!options.settings.empty()) benchmark::AddCustomContext("tuning", Spell(options.settings));
  benchmark::AddCustomContext(kTurnsKey, kTurnsVersion);
  Runner runner(catalogue, options.seat, options.reference);
  for (const BenchmarkCase& benchmark : cases) runner.Register(benchmark);
  const size_t matched = benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
  if (matched == 0) throw UserError("the filter '" + Printable(filter) + "' matches no benchmark");
  return runner.AnyFailed() ? 1 : 0;
}

}  // namespace

int SuiteMain(int argc, char** argv, const CatalogueLoader& load) {
  benchmark::Initialize(&argc, argv, PrintHelp);
  try {
    Options options;
    Command command = OwnFlags(options);
    command.SetAction([&] { return RunSuite(options, load); });
    // An empty value, as in --sizes=, keeps the default. CLI11 would take the next argument for it.
    std::vector<const char*> arguments(argv, argv + argc);
    std::erase_if(arguments, [](std::string_view word) {
      return word.starts_with("--") && word.find('=') == word.size() - 1;
    });
    return command.ParseAndRun(static_cast<int>(arguments.size()), arguments.data());
  } catch (const std::exception& error) {
    std::fprintf(stderr, "spikebench-suite: %s\n", error.what());
    return 2;
  }
}

}  // namespace spikebench
