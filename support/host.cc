#include "support/host.h"

#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <numeric>
#include <optional>
#include <thread>

#include "support/control_group.h"
#include "support/text.h"

namespace spikebench {
namespace {

// The value of the first "key: value" line of a /proc file.
std::string ProcField(const char* path, std::string_view key) {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    const size_t colon = line.find(':');
    const std::string_view text = line;
    if (colon != std::string::npos && Trim(text.substr(0, colon)) == key) {
      return std::string(Trim(text.substr(colon + 1)));
    }
  }
  return "";
}

}  // namespace

std::string CpuModel() {
  const auto field = [](std::string_view key) { return ProcField("/proc/cpuinfo", key); };
  if (const std::string name = field("model name"); !name.empty()) {
    // Hypervisors give several generations one name, such as "AMD EPYC".
    const std::string family = field("cpu family");
    return family.empty() ? name : name + " (family " + family + " model " + field("model") + ")";
  }
  if (const std::string part = field("CPU part"); !part.empty()) {
    return "Arm implementer " + field("CPU implementer") + " part " + part;
  }
  return "unknown CPU";
}

std::vector<int> AllowedCores() {
  std::vector<int> cores;
#ifdef __linux__
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
    for (int core = 0; core < CPU_SETSIZE; ++core) {
      if (CPU_ISSET(core, &allowed)) cores.push_back(core);
    }
    return cores;
  }
#endif
  cores.resize(std::max(1U, std::thread::hardware_concurrency()));
  std::iota(cores.begin(), cores.end(), 0);
  return cores;
}

bool KeepToCore([[maybe_unused]] int core) {
#ifdef __linux__
  cpu_set_t cores;
  CPU_ZERO(&cores);
  CPU_SET(static_cast<size_t>(core), &cores);
  return sched_setaffinity(0, sizeof(cores), &cores) == 0;
#else
  return true;
#endif
}

std::string InstructionSets() {
#if defined(__x86_64__)
  if (__builtin_cpu_supports("avx512bw")) return "avx512,avx2,sse4";
  return __builtin_cpu_supports("avx2") ? "avx2,sse4" : "sse4";
#elif defined(__aarch64__)
  return "neon";
#else
  return "scalar";
#endif
}

int WithinCpuQuota(int cores) {
  const std::optional<double> quota = ReadGroupLimits().cores;
  return quota ? static_cast<int>(std::clamp(*quota, 1.0, 1.0 * cores)) : cores;
}

Caches CachesHere() {
  // The C library adds up all of an AMD processor's L3 caches, where a core sees only one.
  static const Caches caches = [] {
    Caches found;
    for (int index = 0; index < 4; ++index) {
      const std::string folder = "/sys/devices/system/cpu/cpu0/cache/index" + std::to_string(index);
      size_t level = 0;
      std::string type;
      double kilobytes = 0;
      std::ifstream(folder + "/level") >> level;
      std::ifstream(folder + "/type") >> type;
      std::ifstream(folder + "/size") >> kilobytes;
      if (level >= 1 && level <= found.bytes.size() && type != "Instruction")
        found.bytes.at(level - 1) = 1024 * kilobytes;
    }
    // Where the system does not say, these are what most processors have.
    return found.AreKnown() ? found : Caches{{0x1p15, 0x1p20, 0x1p25}};
  }();
  return caches;
}

double LastCacheBytes() { return std::ranges::max(CachesHere().bytes); }

double AvailableMemoryBytes() {
  double bytes = 1024 * std::strtod(ProcField("/proc/meminfo", "MemAvailable").c_str(), nullptr);
  if (bytes <= 0) {
    bytes = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(getpagesize());
  }
  bytes = std::min(bytes, ReadGroupLimits().memory_bytes.value_or(bytes));
  rlimit address_space{};
  if (getrlimit(RLIMIT_AS, &address_space) == 0 && address_space.rlim_cur != RLIM_INFINITY) {
    bytes = std::min(bytes, static_cast<double>(address_space.rlim_cur));
  }
  return bytes;
}

}  // namespace spikebench
