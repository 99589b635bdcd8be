#include "opencl/backend.h"

#include <fmt/format.h>

#include <algorithm>

#include "kernels/rate_table.h"
#include "opencl/device_kernel.h"
#include "opencl/session.h"
#include "support/host.h"

namespace spikebench {
namespace opencl {
namespace {

void MakeBest(Design& d) {
  d.lanes = d.best_lanes;
  if (d.has_fast_math) d.rates = RateMethod::kFastMath;
}

auto Ladder(const Design& root) {
  const bool has_rates = root.has_rates;
  const std::string_view routed = has_rates ? "table" : "coalesced";
  // clang-format off
  return std::to_array<Rung<Design>>({
    {.name = "naive",      .parent = "scalar/naive",
     .change = "a work-item a neuron, a launch a step"},
    {.name = "coalesced",  .parent = "naive",        .change = "struct of arrays",
     .apply = [](Design& d) { d.array_of_structs = false; }},
    {.name = "table",      .parent = "coalesced",
     .change = "rates from tables in global memory",
     .apply = [](Design& d) { d.rates = RateMethod::kTable; }, .offered = has_rates},
    {.name = "local",      .parent = routed,
     .change = has_rates ? "the tables staged in local memory"
                         : "the inputs staged in local memory",
     .apply = [](Design& d) { d.route = Route::kLocal; }},
    {.name = "image",      .parent = routed,
     .change = has_rates ? "the tables through an image, which interpolates them"
                         : "the inputs through an image",
     .apply = [](Design& d) { d.route = Route::kImage; },
     .offered = root.precision == Precision::kFloat32 || !has_rates},
    {.name = "fast_math",  .parent = "coalesced",
     .change = has_rates ? "shared exponentials, by a short polynomial"
                         : "a short polynomial for exp",
     .apply = [](Design& d) { d.rates = RateMethod::kFastMath; }, .offered = root.has_fast_math},
    {.name = "unroll4",    .parent = "coalesced",    .change = "four neurons per work-item",
     .apply = [](Design& d) { d.unroll = 4; }},
    {.name = "vector4",    .parent = "coalesced",    .change = "vectors of four neurons",
     .apply = [](Design& d) { d.lanes = 4; }},
    {.name = "fused",      .parent = "coalesced",    .change = "several steps in registers",
     .apply = [](Design& d) { d.fused = true; }},
    {.name = "svm",        .parent = "coalesced",
     .change = "the state in shared virtual memory",
     .apply = [](Design& d) { d.shared_memory = true; }},
    {.name = "best",       .parent = "vector4",
     .change = "vectors that fill whole bytes of spikes, and the quickest rates",
     .apply = MakeBest},
    {.name = "best_fused", .parent = "best",         .change = "several steps in registers",
     .apply = [](Design& d) { d.fused = true; }},
  });
  // clang-format on
}

// Writes the whole program of one kernel, which needs no build option.
std::string SourceOf(const Model& model, const Design& design, StepWriter write_step) {
  std::string source = fmt::format("// {}\n", model.name);
  const auto define = [&](const char* name, size_t value) {
    source += fmt::format("#define {} {}\n", name, value);
  };
  define("FLOAT64", design.precision == Precision::kFloat64 ? 1 : 0);
  define("VARIABLES", model.variables.size());
  define("CONSTANTS", kMaxConstants);
  define("TABLE_LENGTH", design.rates == RateMethod::kTable ? model.rate_count * kTablePoints : 0);
  define("ARRAY_OF_STRUCTS", design.array_of_structs ? 1 : 0);
  define("LOCAL", design.route == Route::kLocal ? 1 : 0);
  define("IMAGE", design.route == Route::kImage ? 1 : 0);
  define("UNROLL", design.unroll);
  define("LANES", design.lanes);
  define("FUSED", design.fused ? 1 : 0);
  source += "\n" + ProgramText("step.cl");
  constexpr std::string_view kMarker = "@STEP@";
  return source.replace(source.find(kMarker), kMarker.size(), write_step(design));
}

std::string WhyNot(const Device& device, const Design& design) {
  if (!device.unavailable.empty()) return device.unavailable;
  if (design.precision == Precision::kFloat64 && !device.no_float64.empty()) {
    return device.no_float64;
  }
  if (design.route == Route::kImage) return device.no_images;
  return design.shared_memory ? device.no_coarse_svm : "";
}

}  // namespace
}  // namespace opencl

std::vector<KernelRecord> OpenClLadder(const Model& model, const opencl::Device& device,
                                       opencl::StepWriter write_step) {
  // A network's weights stay on the host.
  const double memory_bytes = std::min(device.largest_buffer_bytes, AvailableMemoryBytes());
  std::vector<KernelRecord> records;
  for (const Precision precision : kPrecisions) {
    const size_t lanes =
        precision == Precision::kFloat32 ? std::max<size_t>(8, device.float32_lanes) : 8;
    const opencl::Design root{precision, model.rate_count > 0, model.has_fast_math, lanes};
    const auto ladder = opencl::Ladder(root);
    for (const auto& rung : ladder) {
      if (!rung.offered) continue;
      const opencl::Design design = DesignOf(ladder, rung.name, root);
      KernelRecord record = MakeRecord(model, kOpenCl, rung.Label(), precision);
      record.rates = design.rates;
      record.fuses_steps = design.fused;
      record.slow_to_wake = !device.is_cpu;
      record.device_memory_bytes = memory_bytes;
      record.largest_block = static_cast<int>(std::min<size_t>(device.largest_group, 1024));
      record.unavailable = opencl::WhyNot(device, design);
      record.source = [=, &model] { return opencl::SourceOf(model, design, write_step); };
      record.make = [&model, device, design, source = record.source](const KernelSetup& setup) {
        return opencl::MakeDeviceKernel(model, setup, device, design, source());
      };
      records.push_back(std::move(record));
    }
  }
  return records;
}

}  // namespace spikebench
