#include "kernels/record.h"

#include <fmt/format.h>

#include <algorithm>
#include <climits>

#include "support/text.h"

namespace spikebench {

std::optional<KernelId> ParentOf(const KernelId& id, const RungLabel& rung) {
  const std::vector<std::string> parent = Split(rung.parent, '/');
  if (parent.empty()) return std::nullopt;
  return KernelId{id.model, parent.size() > 1 ? parent.front() : id.backend, parent.back(),
                  id.precision};
}

KernelRecord MakeRecord(const Model& model, const Backend& backend, const RungLabel& rung,
                        Precision precision) {
  KernelRecord record;
  record.model = &model;
  record.backend = &backend;
  record.id = {model.name, std::string(backend.name), std::string(rung.name), precision};
  record.name = Name(record.id);
  record.change = rung.change;
  record.parent = ParentOf(record.id, rung);
  return record;
}

const KernelRecord* KernelWith(std::span<const KernelRecord> kernels, const KernelId& id) {
  const auto found = std::ranges::find(kernels, id, &KernelRecord::id);
  return found == kernels.end() ? nullptr : &*found;
}

bool IsApproximate(const KernelRecord& kernel) {
  if (kernel.rates == RateMethod::kReduced) return HasExponentials(*kernel.model);
  return kernel.is_rough || kernel.rates >= RateMethod::kFastMath;
}

Work WorkPerUpdate(const KernelRecord& kernel) {
  const int steps_per_sweep = kernel.fuses_steps ? kernel.backend->steps_per_iteration : 1;
  const Operations operations = kernel.model->count(kernel.rates, kernel.id.precision);
  return {static_cast<double>(Flops(operations, kernel.id.precision)),
          BytesPerUpdate(kernel.model->variables.size(), kernel.id.precision, steps_per_sweep)};
}

double MemoryBytes(const KernelRecord& kernel, size_t neurons) {
  const auto values =
      static_cast<double>((kernel.model->variables.size() + 1) * BytesOf(kernel.id.precision));
  const double spikes = static_cast<double>(kernel.backend->steps_per_iteration) / CHAR_BIT;
  return static_cast<double>(neurons) * (values + spikes);
}

std::string WhyTooLarge(const KernelRecord& kernel, size_t neurons, double needed_bytes,
                        double host_bytes) {
  const double available = kernel.backend->on_device ? kernel.device_memory_bytes : host_bytes;
  if (needed_bytes <= available) return "";
  return fmt::format("{} neurons need {} of {}memory ({:.0f} bytes), and {} is available", neurons,
                     FormatBytes(needed_bytes), kernel.backend->on_device ? "device " : "",
                     needed_bytes, FormatBytes(available));
}

}  // namespace spikebench
