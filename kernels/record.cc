#include "kernels/record.h"

#include <fmt/format.h>

#include <climits>

namespace spikebench {

KernelRecord MakeRecord(const Model& model, std::string_view backend, const Rung& rung,
                        Precision precision) {
  const auto id_of = [&](std::string_view variant) {
    return variant.find('/') == std::string_view::npos
               ? fmt::format("{}/{}/{}/{}", model.name, backend, variant, Name(precision))
               : fmt::format("{}/{}/{}", model.name, variant, Name(precision));
  };
  KernelRecord record;
  record.model = &model;
  record.backend = backend;
  record.variant = rung.name;
  record.precision = precision;
  record.id = id_of(rung.name);
  record.parent_id = rung.parent.empty() ? "" : id_of(rung.parent);
  record.change = rung.change;
  return record;
}

bool IsApproximate(const KernelRecord& kernel) {
  return kernel.rates != RateMethod::kExact && kernel.rates != RateMethod::kSharedExp;
}

int StepsPerIteration(const KernelRecord& kernel) {
  return kernel.backend == "scalar" ? 1 : kMaxStepsPerAdvance;
}

Work WorkPerUpdate(const KernelRecord& kernel) {
  const int steps_per_sweep = kernel.fuses_steps ? StepsPerIteration(kernel) : 1;
  return {static_cast<double>(Flops(kernel.model->count(kernel.rates), kernel.precision)),
          BytesPerUpdate(kernel.model->variables.size(), kernel.precision, steps_per_sweep)};
}

double MemoryBytes(const KernelRecord& kernel, size_t neurons) {
  const auto values =
      static_cast<double>((kernel.model->variables.size() + 1) * BytesOf(kernel.precision));
  const double spikes = static_cast<double>(StepsPerIteration(kernel)) / CHAR_BIT;
  return static_cast<double>(neurons) * (values + spikes);
}

}  // namespace spikebench
