#pragma once

#include <memory>
#include <optional>
#include <string>

namespace spikebench::cuda {

// NVML, which comes with the driver. It is loaded at run time, so that programs start without one.
class Monitor {
 public:
  explicit Monitor(const std::string& pci_address);

  [[nodiscard]] std::string DriverVersion() const;

  // Whether heat or power holds the clocks down now; nothing if NVML cannot say.
  [[nodiscard]] std::optional<bool> IsThrottled() const;

  // The multiprocessors' clock now.
  [[nodiscard]] std::optional<double> ClockMhz() const;

 private:
  std::shared_ptr<void> library_;
  void* device_ = nullptr;
};

}  // namespace spikebench::cuda
