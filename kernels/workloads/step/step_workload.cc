#include "kernels/workloads/step/step_workload.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "kernels/workloads/step/step_trial.h"
#include "support/cores.h"

namespace spikebench {
namespace {

// Lists the kernel's default settings, and then each point of each axis that it is measured on.
std::vector<std::pair<Axes, Tuning>> AxesOf(const KernelRecord& kernel) {
  std::vector<std::pair<Axes, Tuning>> axes(1);
  const bool is_plain = kernel.id.variant == kernel.backend->plain_rung;
  for (const std::string& isa : kernel.isas) {
    if (is_plain) axes.push_back({{Axis("isa", isa)}, {.isa = isa}});
  }
  for (int power = 1; kernel.backend->has_threads && power < 2 * UsableCores(); power *= 2) {
    const int threads = std::min(power, UsableCores());
    axes.push_back({{Axis("t", threads)}, {.threads = threads}});
  }
  if (kernel.backend->on_device && (is_plain || IsBest(kernel.id))) {
    for (int block = 32; block <= kernel.largest_block; block *= 2) {
      axes.push_back({{Axis("block", block)}, {.block = block}});
    }
  }
  return axes;
}

void AddSteps(const CaseRequest& request) {
  for (const KernelRecord& kernel : request.kernels) {
    for (const size_t neurons : request.SizesFor(kernel)) {
      for (const auto& [axes, tuning] : AxesOf(kernel)) {
        BenchmarkCase c = KernelCase(kStep, kernel, kernel, neurons, axes);
        c.title = fmt::format("{}, {}", kernel.id.model, Name(kernel.id.precision));
        c.tuning = tuning;
        c.memory_bytes = MemoryBytes(kernel, neurons);
        c.make = std::bind_front(MakeStepTrial, std::cref(kernel), neurons);
        request.add(std::move(c));
      }
    }
  }
}

bool IsQuickStep(const BenchmarkId& id, const Backend& backend) {
  constexpr std::array kOnGpu = {"naive", "shared", "texture", "unroll4", "best", "best_fused"};
  const bool suits_a_gpu =
      id.kernel.variant.starts_with("fused") || std::ranges::count(kOnGpu, id.kernel.variant) > 0;
  return id.kernel.precision == Precision::kFloat32 && id.axes.empty() && !backend.starts_slowly &&
         (!backend.is_gpu || suits_a_gpu);
}

struct QuickSizes {
  std::set<std::string> light_models;
  std::map<std::string, size_t> past_the_gpus_cache;
};

// The rungs that change how memory is used can show that only out of cache, and only for a model
// without exponentials, which is light enough to wait for memory.
bool IsQuickStepSize(const QuickSizes& sizes, const BenchmarkId& id, const Backend& backend) {
  constexpr std::array kForMemory = {"prefetch", "pipelined", "back_and_forth", "blocked", "fused"};
  if (backend.is_gpu) {
    const auto found = sizes.past_the_gpus_cache.find(id.kernel.model);
    return id.neurons == (found == sizes.past_the_gpus_cache.end() ? kOutOfCache : found->second);
  }
  const bool is_for_memory = sizes.light_models.contains(id.kernel.model) &&
                             std::ranges::count(kForMemory, id.kernel.variant) > 0;
  return id.neurons == kInCache ||
         (id.neurons == kOutOfCache && (IsBest(id.kernel) || is_for_memory));
}

bool IsStudyStep(const BenchmarkId& id, const Backend& backend) {
  if (id.kernel.precision != Precision::kFloat32 || backend.starts_slowly) return false;
  return id.axes.empty() ||
         (id.kernel.variant == "best" && (id.NumberOn("t") || id.NumberOn("block")));
}

bool IsStudyStepSize(const BenchmarkId& id, const Backend& backend) {
  return id.axes.empty() || IsSweptInFull(id, backend);
}

bool IsFullStep(const BenchmarkId& id, const Backend& backend) {
  if (backend.starts_slowly) {
    if (id.kernel.precision != Precision::kFloat32)
      return id.axes.empty() && id.neurons == kInCache;
    if (!id.axes.empty()) return id.kernel.variant == "best" && id.neurons == kMediumSize;
    return id.neurons == kMediumSize || (IsBest(id.kernel) && id.neurons <= kOutOfCache);
  }
  return id.axes.empty() || IsSweptInFull(id, backend);
}

}  // namespace

Workload StepWorkload(std::span<const KernelRecord> kernels) {
  QuickSizes sizes;
  for (const KernelRecord& kernel : kernels) {
    if (kernel.id.variant == kScalar.plain_rung && !HasExponentials(*kernel.model))
      sizes.light_models.insert(kernel.id.model);
    const bool is_cached = MemoryBytes(kernel, kOutOfCache) < 2 * kernel.device_cache_bytes;
    if (is_cached && IsQuickStep(StepBenchmark(kernel.id, kOutOfCache), *kernel.backend))
      sizes.past_the_gpus_cache[kernel.id.model] = UsualSizes(*kernel.backend).back();
  }
  return {.names = {kStep},
          .add_cases = AddSteps,
          .in_quick = IsQuickStep,
          .at_quick_size = std::bind_front(IsQuickStepSize, sizes),
          .in_study = IsStudyStep,
          .at_study_size = IsStudyStepSize,
          .in_full = IsFullStep,
          .columns = {{"GFLOP/s", [](const Tally& t,
                                     double ns) { return fmt::format("{:.1f}", t.flops / ns); }},
                      {"FLOP/byte",
                       [](const Tally& t, double) { return fmt::format("{:.2f}", t.intensity); }}},
          .times_kernel_alone = true,
          .neurons_per_effort = 700e3};
}

}  // namespace spikebench
