#include "catalogue/cases.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "catalogue/tuning.h"
#include "support/error.h"
#include "support/host.h"
#include "support/text.h"

namespace spikebench {
namespace {

[[noreturn]] void RefuseEmptySelection(const Selection& selection) {
  const bool no_network =
      !selection.sizes.empty() && std::ranges::none_of(selection.sizes, [](size_t size) {
        return SideOfNetwork(size).has_value();
      });
  if (!selection.sizes.empty() && Pattern("ceiling|offload").Finds(selection.filter)) {
    throw UserError("--sizes leaves out the ceiling/ and offload/ rows, which have no neurons");
  }
  throw UserError(fmt::format(
      "the filter '{}' matches no benchmark{}; `spikebench list` names all{}",
      Printable(selection.filter),
      selection.preset.empty() ? "" : " of the " + selection.preset + " preset",
      no_network ? ". The size of a network or a delivery is the square of a multiple of 24" : ""));
}

std::string WhyItDoesNotFit(const BenchmarkCase& c, double host_bytes) {
  if (c.kernel != nullptr) return WhyTooLarge(*c.kernel, c.id.neurons, c.memory_bytes, host_bytes);
  return c.memory_bytes > host_bytes ? fmt::format("it needs {} of memory ({:.0f} bytes)",
                                                   FormatBytes(c.memory_bytes), c.memory_bytes)
                                     : "";
}

}  // namespace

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

Selector::Selector(const Catalogue& catalogue, Selection selection)
    : catalogue_(catalogue), selection_(std::move(selection)), filter_(selection_.filter) {
  if (!selection_.preset.empty() && std::ranges::count(PresetNames(), selection_.preset) == 0) {
    throw UserError(fmt::format("unknown preset '{}'; the presets are {}",
                                Printable(selection_.preset), Join(PresetNames(), ", ")));
  }
}

bool Selector::Includes(const std::string& name, const std::optional<BenchmarkId>& id) const {
  if (!filter_.Finds(name)) return false;
  const bool quick = selection_.preset == "quick";
  const bool study = selection_.preset == "study";
  const bool any_size = !selection_.sizes.empty();
  if (!id) return !any_size && !quick && !study;
  const Backend& backend = BackendNamed(id->Backend());
  const auto lacks_size = [&](const std::vector<size_t>& usual) {
    return id->OfMachine()
               ? any_size
               : std::ranges::count(any_size ? selection_.sizes : usual, id->neurons) == 0;
  };
  for (const Workload& workload : catalogue_.workloads) {
    if (std::ranges::count(workload.names, id->workload) == 0) continue;
    if (!id->OfMachine() && workload.over_ranks != backend.over_ranks) continue;
    if (lacks_size(workload.usual_sizes(*id, backend))) return false;
    if (quick)
      return workload.in_quick(*id, backend) && (any_size || workload.at_quick_size(*id, backend));
    if (study)
      return workload.in_study(*id, backend) && (any_size || workload.at_study_size(*id, backend));
    return selection_.preset.empty() || any_size || workload.in_full(*id, backend);
  }
  return !quick && !study && !lacks_size(UsualSizes(backend));
}

bool IsTunable(const BenchmarkCase& benchmark) {
  return MeasuresItsKernel(benchmark) && benchmark.id.axes.empty() &&
         !KnobsOf(*benchmark.kernel, benchmark.id.neurons).empty();
}

std::vector<BenchmarkCase> SelectCases(const Catalogue& catalogue, const Selection& selection) {
  const Selector selector(catalogue, selection);
  const double host_bytes = AvailableMemoryBytes();
  std::vector<BenchmarkCase> cases;
  for (const Workload& workload : catalogue.workloads) {
    const auto add = [&](BenchmarkCase c) {
      c.workload = &workload;
      c.name = Name(c.id);
      if (!selector.Includes(c.name, c.id)) return;
      if (c.unavailable.empty()) {
        c.unavailable = WhyItDoesNotFit(c, host_bytes);
        c.too_large = !c.unavailable.empty();
      }
      cases.push_back(std::move(c));
    };
    workload.add_cases({catalogue.kernels, selection.sizes, add, host_bytes});
  }
  if (cases.empty()) RefuseEmptySelection(selection);
  return cases;
}

std::vector<BenchmarkCase> RunnableCases(const std::vector<BenchmarkCase>& cases,
                                         const Selection& selection) {
  const auto refuse = [](const BenchmarkCase& c) {
    throw UserError(fmt::format("{} cannot run here: {}", c.name, c.unavailable));
  };
  std::vector<BenchmarkCase> runnable;
  for (const BenchmarkCase& c : cases) {
    if (c.unavailable.empty()) {
      runnable.push_back(c);
    } else if (!selection.sizes.empty() && c.too_large && c.workload->times_kernel_alone) {
      refuse(c);
    }
  }
  if (runnable.empty()) refuse(cases.front());
  return runnable;
}

}  // namespace spikebench
