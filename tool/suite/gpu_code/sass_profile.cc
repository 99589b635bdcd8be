#include "tool/suite/gpu_code/sass_profile.h"

#include <fmt/format.h>

#include "support/error.h"
#include "support/table.h"
#include "support/text.h"

namespace spikebench {
namespace {

std::string BoundText(double updates_per_s) {
  return updates_per_s > 0 ? fmt::format("{:.0f}", updates_per_s / 1e9) : "";
}

Json BoundOrNull(double updates_per_s) { return updates_per_s > 0 ? Json(updates_per_s) : Json(); }

}  // namespace

SassProfile ProfileSass(const Path& program, std::span<const KernelRecord* const> kernels,
                        const Ceilings& card) {
  const auto gpu = card.processors.find(std::string(kCuda.name));
  if (gpu == card.processors.end())
    throw UserError(Printable(card.machine) + " has no ceilings of a CUDA device");
  const Sass sass = ReadSass(program, kernels);
  double memory_bytes_per_ns = 0;
  for (const Bandwidth& level : gpu->second.bandwidths) {
    if (level.level == "memory")
      memory_bytes_per_ns = std::max(memory_bytes_per_ns, level.bytes_per_ns);
  }
  SassProfile profile{TextOf(sass.counts.context, "toolchain"), card.machine};
  for (const KernelRecord* kernel : kernels) {
    const InstructionCount& count = sass.counts.rows.at(kernel->name);
    profile.rows.push_back({kernel, count, sass.hot_loops.at(kernel->name),
                            1e9 * gpu->second.instructions_per_ns / count.instructions,
                            1e9 * memory_bytes_per_ns / WorkPerUpdate(*kernel).bytes});
  }
  return profile;
}

std::string RenderSassProfile(const SassProfile& profile) {
  std::vector<TableRow> rows = {{"variant", "parent", "instructions", "registers", "spills",
                                 "shared bytes", "instruction bound", "memory bound"}};
  for (const auto& [kernel, count, hot_loop, instruction_bound, memory_bound] : profile.rows) {
    const KernelId parent = kernel->parent.value_or(KernelId());
    rows.push_back({kernel->id.variant + (IsControl(kernel->change) ? " (control)" : ""),
                    parent.backend == kernel->id.backend ? parent.variant : "",
                    fmt::format("{:.1f}", count.instructions)});
    for (const char* resource : kGpuResources)
      rows.back().push_back(fmt::format("{}", count.resources.at(resource)));
    rows.back().insert(rows.back().end(), {BoundText(instruction_bound), BoundText(memory_bound)});
  }
  const KernelId& first = profile.rows.front().kernel->id;
  return fmt::format(
      "The machine code of {}, {} ({})\n{}"
      "Instructions are those of the hot loop, for one update. The bounds are not measured times:\n"
      "they are the G updates/s that {} cannot exceed on data that overflows its L2.\n",
      first.model, Name(first.precision), profile.toolchain, FormatTable(rows, "llrrrrrr"),
      Printable(profile.card));
}

Json SassProfileAsJson(const SassProfile& profile) {
  Json rows = Json::array();
  for (const auto& [kernel, count, hot_loop, instruction_bound, memory_bound] : profile.rows) {
    Json row = {{"kernel", kernel->name}, {"instructions_per_update", count.instructions}};
    for (const char* resource : kGpuResources) row[resource] = count.resources.at(resource);
    row["instruction_bound_per_s"] = BoundOrNull(instruction_bound);
    row["memory_bound_per_s"] = BoundOrNull(memory_bound);
    rows.push_back(row);
  }
  return {{"toolchain", profile.toolchain}, {"card", profile.card}, {"kernels", rows}};
}

}  // namespace spikebench
