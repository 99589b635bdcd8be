#include "catalogue/cases.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "parallel/cores.h"
#include "support/error.h"
#include "support/host.h"
#include "support/pattern.h"
#include "support/text.h"

namespace spikebench {
namespace {

constexpr size_t kInCache = 9216;
constexpr size_t kLarge = 1440000;
constexpr size_t kOutOfCache = 5760000;
constexpr size_t kDeviceSized = 23040000;

struct Axis {
  std::string text;
  Tuning tuning;
};

std::vector<size_t> UsualSizes(const KernelRecord& kernel) {
  std::vector<size_t> sizes = {576, kInCache, 57600, 230400, kLarge, kOutOfCache};
  if (kernel.on_device) sizes.push_back(kDeviceSized);
  return sizes;
}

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

bool InQuickPreset(const BenchmarkCase& c, bool any_size) {
  const KernelRecord& kernel = *c.kernel;
  if (kernel.precision != Precision::kFloat32 || !c.axes.empty()) return false;
  if (kernel.on_device) {
    const std::vector<std::string_view> rungs = {"naive", "shared", "texture", "unroll4", "best"};
    return (any_size || c.neurons == kOutOfCache) && std::ranges::count(rungs, kernel.variant) > 0;
  }
  return any_size || c.neurons == kInCache ||
         (c.neurons == kOutOfCache && kernel.variant.starts_with("best"));
}

bool InPreset(const BenchmarkCase& c, const Pick& pick) {
  const bool any_size = !pick.sizes.empty();
  if (pick.preset == "quick") return InQuickPreset(c, any_size);
  if (pick.preset == "full") {
    return any_size || c.axes.empty() || c.neurons == kInCache || c.neurons == kLarge;
  }
  return true;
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
    c.unavailable = fmt::format("{} neurons need {} of {}memory, and {} is available", neurons,
                                FormatBytes(needed), kernel.on_device ? "device " : "",
                                FormatBytes(available));
  }
  return c;
}

}  // namespace

std::vector<BenchmarkCase> PickCases(const Catalogue& catalogue, const Pick& pick) {
  if (!pick.preset.empty() && pick.preset != "quick" && pick.preset != "full") {
    throw UserError(fmt::format("unknown preset '{}'; use quick or full", Printable(pick.preset)));
  }
  const Pattern filter(pick.filter);
  const double memory_bytes = AvailableMemoryBytes();
  std::vector<BenchmarkCase> cases;
  for (const KernelRecord& kernel : catalogue.kernels) {
    const std::vector<Axis> axes = AxesOf(kernel);
    for (const size_t neurons : pick.sizes.empty() ? UsualSizes(kernel) : pick.sizes) {
      for (const Axis& axis : axes) {
        BenchmarkCase c = MakeCase(kernel, neurons, axis, memory_bytes);
        if (InPreset(c, pick) && filter.Finds(c.name)) cases.push_back(std::move(c));
      }
    }
  }
  if (cases.empty()) {
    throw UserError(fmt::format("the filter '{}' matches no benchmark{}; `spikebench list` names all",
                                Printable(pick.filter),
                                pick.preset.empty() ? "" : " of the " + pick.preset + " preset"));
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

std::vector<size_t> ParseSizes(std::string_view text) {
  std::vector<size_t> sizes;
  for (const std::string& part : Split(text, ',')) {
    const std::string_view digits = Trim(part);
    size_t size = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), size);
    if (error == std::errc::result_out_of_range) {
      throw UserError(fmt::format("the size {} is past any machine's memory", Printable(digits)));
    }
    if (error != std::errc() || end != digits.data() + digits.size() || size == 0) {
      throw UserError(fmt::format("a size is a whole number of neurons, 1 or more, not '{}'",
                                  Printable(digits)));
    }
    if (std::ranges::count(sizes, size) == 0) sizes.push_back(size);
  }
  return sizes;
}

}  // namespace spikebench
