#include "cuda/timer.h"

#include <algorithm>
#include <utility>

namespace spikebench::cuda {
namespace {

// Keeps the stream waiting while the host queues the timed work. A call that waits for the device,
// such as the first launch of a function, would deadlock if this did not give up after some ms.
__global__ void HoldStream(const volatile uint32_t* is_queued) {
  constexpr long long kMostCycles = 10'000'000;
  for (const long long start = clock64(); *is_queued == 0 && clock64() - start < kMostCycles;) {
  }
}

}  // namespace

Timer::Timer(const Device& device, bool flush_l2)
    : flush_bytes_(2 * device.l2_bytes),
      flush_(flush_l2 ? AllocateOnDevice(flush_bytes_) : nullptr),
      pci_address_(device.pci_address) {}

double Timer::Seconds(cudaStream_t stream, const std::function<void()>& enqueue, HostDelay delay) {
  if (!monitor_) monitor_.emplace(pci_address_);
  if (flush_) {
    Check(cudaMemsetAsync(flush_.get(), 0, flush_bytes_, stream), "flush L2");
    // Without this wait, the launches would be queued during the flush and go untimed.
    Check(cudaStreamSynchronize(stream), "flush L2");
  }
  auto* is_queued = static_cast<volatile uint32_t*>(is_queued_.get());
  *is_queued = 0;
  if (delay == HostDelay::kLeftOut)
    Launch<const volatile uint32_t*>(&HoldStream, {1, 1}, stream, is_queued);
  Check(cudaEventRecord(start_.get(), stream), "record an event");
  enqueue();
  Check(cudaEventRecord(stop_.get(), stream), "record an event");
  *is_queued = 1;
  // All work is queued by now, so a slow answer from NVML cannot lengthen the measured time.
  if (const auto now = std::chrono::steady_clock::now(); now >= next_look_) {
    sum_.throttled |= monitor_->IsThrottled().value_or(false);
    if (const std::optional<double> mhz = monitor_->ClockMhz()) {
      sum_.mhz += *mhz;
      ++looks_;
    }
    next_look_ = now + std::chrono::milliseconds(10);
  }
  Check(cudaEventSynchronize(stop_.get()), "run a kernel");
  float milliseconds = 0;
  Check(cudaEventElapsedTime(&milliseconds, start_.get(), stop_.get()), "read the timer");
  return 1e-3 * static_cast<double>(milliseconds);
}

DeviceClock Timer::TakeClock() {
  next_look_ = {};
  sum_.mhz /= std::max(std::exchange(looks_, 0), 1);
  return std::exchange(sum_, {});
}

}  // namespace spikebench::cuda
