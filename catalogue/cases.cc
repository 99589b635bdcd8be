#include "catalogue/cases.h"

#include <fmt/format.h>

#include <algorithm>

#include "parallel/cores.h"
#include "support/error.h"
#include "support/host.h"
#include "support/text.h"

namespace spikebench {
namespace {

struct Axis {
  std::string text;
  Tuning tuning;
};

std::vector<Axis> AxesOf(const KernelRecord& kernel) {
  std::vector<Axis> axes(1);
  if (kernel.backend == "simd" && kernel.variant == "vector") {
    for (const std::string& isa : kernel.isas) axes.push_back({"/isa:" + isa, {.isa = isa}});
  }
  if (kernel.backend == "openmp") {
    for (int power = 1; power < 2 * UsableCores(); power *= 2) {
      const int threads = std::min(power, UsableCores());
      axes.push_back({fmt::format("/t:{}", threads), {.threads = threads}});
    }
  }
  if (kernel.on_device && (kernel.variant == "ballot" || kernel.variant.starts_with("best"))) {
    for (int block = 32; block <= 1024; block *= 2) {
      axes.push_back({fmt::format("/block:{}", block), {.block = block}});
    }
  }
  return axes;
}

BenchmarkCase MakeCase(const KernelRecord& kernel, size_t neurons, const Axis& axis,
                       double memory_bytes) {
  BenchmarkCase c;
  c.kernel = &kernel;
  c.neurons = neurons;
  c.tuning = axis.tuning;
  c.axes = axis.text;
  c.registered_name = fmt::format("step/{}/n:{}{}", kernel.id, neurons, axis.text);
  c.name = c.registered_name;
  if (kernel.on_device) {
    c.timer = Timer::kManual;
    c.name += "/manual_time";
  } else if (kernel.backend == "openmp") {
    c.timer = Timer::kReal;
    c.name += "/real_time";
  }
  c.unavailable = kernel.unavailable;
  const double needed = MemoryBytes(kernel, neurons);
  const double available = kernel.on_device ? kernel.device_memory_bytes : memory_bytes;
  if (c.unavailable.empty() && needed > available) {
    c.unavailable =
        fmt::format("{} neurons need {} of {}memory, and {} is available", neurons,
                    FormatBytes(needed), kernel.on_device ? "device " : "", FormatBytes(available));
  }
  return c;
}

}  // namespace

std::vector<BenchmarkCase> PickCases(const Catalogue& catalogue, const Pick& pick) {
  const Picker picker(pick);
  const double memory_bytes = AvailableMemoryBytes();
  std::vector<BenchmarkCase> cases;
  for (const KernelRecord& kernel : catalogue.kernels) {
    const std::vector<Axis> axes = AxesOf(kernel);
    for (const size_t neurons : pick.sizes.empty() ? UsualSizes(kernel.backend) : pick.sizes) {
      for (const Axis& axis : axes) {
        BenchmarkCase c = MakeCase(kernel, neurons, axis, memory_bytes);
        if (picker.Includes(c.name)) cases.push_back(std::move(c));
      }
    }
  }
  if (cases.empty()) {
    throw UserError(fmt::format(
        "the filter '{}' matches no benchmark{}; `spikebench list` names all",
        Printable(pick.filter), pick.preset.empty() ? "" : " of the " + pick.preset + " preset"));
  }
  return cases;
}

std::vector<BenchmarkCase> RunnableCases(const std::vector<BenchmarkCase>& cases,
                                         const Pick& pick) {
  const auto refuse = [](const BenchmarkCase& c) {
    throw UserError(fmt::format("{} cannot run here: {}", c.name, c.unavailable));
  };
  std::vector<BenchmarkCase> runnable;
  for (const BenchmarkCase& c : cases) {
    if (c.unavailable.empty()) {
      runnable.push_back(c);
    } else if (!pick.sizes.empty() && c.kernel->unavailable.empty()) {
      refuse(c);
    }
  }
  if (runnable.empty()) refuse(cases.front());
  return runnable;
}

}  // namespace spikebench
