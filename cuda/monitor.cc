#include "cuda/monitor.h"

#include <dlfcn.h>

#include <array>

namespace spikebench::cuda {
namespace {

// The power cap, and the hardware, thermal and power-brake slowdowns. Idling and clocks that the
// user has set are no throttling.
constexpr unsigned long long kThrottleReasons = 0x04 | 0x08 | 0x20 | 0x40 | 0x80;

// Returns whether the function exists and succeeded.
template <class... Arguments>
bool Call(void* library, const char* name, Arguments... arguments) {
  void* function = library == nullptr ? nullptr : dlsym(library, name);
  return function != nullptr &&
         reinterpret_cast<int (*)(Arguments...)>(function)(arguments...) == 0;
}

}  // namespace

Monitor::Monitor(const std::string& pci_address) {
  // Never closed: the driver's own threads may still run its code.
  void* library = dlopen("libnvidia-ml.so.1", RTLD_NOW);
  if (!Call(library, "nvmlInit_v2")) return;
  library_.reset(library, [](void* started) { Call(started, "nvmlShutdown"); });
  if (!Call(library, "nvmlDeviceGetHandleByPciBusId_v2", pci_address.c_str(), &device_)) {
    device_ = nullptr;
  }
}

std::string Monitor::DriverVersion() const {
  std::array<char, 96> version{};
  const bool known = Call(library_.get(), "nvmlSystemGetDriverVersion", version.data(),
                          static_cast<unsigned>(version.size()));
  return known ? version.data() : "a driver";
}

std::optional<bool> Monitor::IsThrottled() const {
  unsigned long long reasons = 0;
  // Newer drivers have renamed the call.
  for (const char* name :
       {"nvmlDeviceGetCurrentClocksEventReasons", "nvmlDeviceGetCurrentClocksThrottleReasons"}) {
    if (device_ != nullptr && Call(library_.get(), name, device_, &reasons)) {
      return (reasons & kThrottleReasons) != 0;
    }
  }
  return std::nullopt;
}

std::optional<double> Monitor::ClockMhz() const {
  constexpr int kClockOfMultiprocessors = 1;  // NVML_CLOCK_SM
  unsigned mhz = 0;
  if (device_ == nullptr ||
      !Call(library_.get(), "nvmlDeviceGetClockInfo", device_, kClockOfMultiprocessors, &mhz))
    return std::nullopt;
  return mhz;
}

}  // namespace spikebench::cuda
