#pragma once

#include <chrono>
#include <functional>

#include "cuda/device.h"
#include "cuda/monitor.h"
#include "cuda/resources.h"
#include "kernels/kernel.h"

namespace spikebench::cuda {

// Whether the time that the host takes to queue the work counts. It does where the host copies.
enum class HostDelay : uint8_t { kLeftOut, kIncluded };

// Times work on a stream by CUDA events, and watches the clock meanwhile.
class Timer {
 public:
  Timer(const Device& device, bool flush_l2);

  double Seconds(cudaStream_t stream, const std::function<void()>& enqueue, HostDelay delay);

  // Of the timings since the last call.
  DeviceClock TakeClock();

 private:
  Event start_ = MakeEvent(true);
  Event stop_ = MakeEvent(true);
  size_t flush_bytes_;
  DeviceMemory flush_;
  std::string pci_address_;
  std::optional<Monitor> monitor_;  // It is slow to start, so the first timing makes it.
  std::chrono::steady_clock::time_point next_look_;
  HostMemory is_queued_ = AllocateOnHost(sizeof(uint32_t), true);
  DeviceClock sum_;
  int looks_ = 0;
};

}  // namespace spikebench::cuda
