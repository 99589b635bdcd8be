#include "catalogue/context.h"

#include <cstdlib>

#include "catalogue/cases.h"
#include "parallel/cores.h"
#include "simd/targets.h"
#include "support/host.h"
#include "support/text.h"
#include "support/version.h"

namespace spikebench {
namespace {

std::string OpenMpSettings() {
  std::vector<std::string> settings;
  for (const std::string name : {"OMP_PROC_BIND", "OMP_PLACES", "OMP_WAIT_POLICY", "OMP_DYNAMIC",
                                 "OMP_THREAD_LIMIT", "GOMP_SPINCOUNT", "GOMP_CPU_AFFINITY"}) {
    if (const char* value = std::getenv(name.c_str())) settings.push_back(name + "=" + value);
  }
  return settings.empty() ? "defaults" : Join(settings, " ");
}

// A back end fails as a whole, so its kernels are named by one pattern.
std::string UnavailableKernels(const Catalogue& catalogue) {
  std::map<std::string, std::string> reasons;
  for (const KernelRecord& kernel : catalogue.kernels) {
    if (!kernel.unavailable.empty()) reasons[kernel.backend] = kernel.unavailable;
  }
  std::vector<std::string> lines;
  lines.reserve(reasons.size());
  for (const auto& [backend, reason] : reasons) lines.push_back("*/" + backend + "/*: " + reason);
  return lines.empty() ? "none" : Join(lines, "; ");
}

}  // namespace

std::map<std::string, std::string> DescribeContext(const Catalogue& catalogue) {
  std::map<std::string, std::string> context = {
      {"schema_version", "1"},
      {"workload_version", std::to_string(kWorkloadVersion)},
      {"spikebench_version", Version()},
      {"commit", Commit()},
      {"cpu_model", CpuModel()},
      {"instruction_sets", Join(UsableIsas(), ",")},
      {"vector_target", UsableIsas().front()},
      {"usable_cores", std::to_string(UsableCores())},
      {"compiler", SPIKEBENCH_COMPILER},
      {"compiler_flags", SPIKEBENCH_FLAGS},
      {"libraries", SPIKEBENCH_LIBRARIES},
      {"openmp_settings", OpenMpSettings()},
      {"unavailable_kernels", UnavailableKernels(catalogue)},
  };
  context.insert(catalogue.device_context.begin(), catalogue.device_context.end());
  return context;
}

}  // namespace spikebench
