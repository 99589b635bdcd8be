// A stream, a timer and buffers for the small jobs that measure the GPU itself.
#pragma once

#include <vector>

#include "cuda/timer.h"

namespace spikebench::cuda {

class Workbench {
 public:
  explicit Workbench(const Device& device) : timer_(device, false) {}
  Workbench(const Workbench&) = delete;
  Workbench& operator=(const Workbench&) = delete;
  ~Workbench() { static_cast<void>(cudaStreamSynchronize(Queue())); }

  [[nodiscard]] cudaStream_t Queue() const { return stream_.get(); }
  void Wait() const { Check(cudaStreamSynchronize(Queue()), "run a kernel"); }
  double Seconds(const std::function<void()>& enqueue) {
    return timer_.Seconds(Queue(), enqueue, HostDelay::kLeftOut);
  }
  DeviceClock TakeClock() { return timer_.TakeClock(); }

  // The memory lasts as long as the workbench.
  template <class T>
  T* Upload(std::span<const T> values) {
    void* memory = buffers_.emplace_back(AllocateOnDevice(values.size_bytes())).get();
    CopyAsync(memory, values.data(), values.size_bytes(), Queue());
    Wait();
    return static_cast<T*>(memory);
  }

  template <class T>
  T* Filled(size_t count, T value) {
    return Upload<T>(std::vector<T>(count, value));
  }

  template <class T>
  T* OnHost(size_t count, bool pinned) {
    return static_cast<T*>(host_.emplace_back(AllocateOnHost(count * sizeof(T), pinned)).get());
  }

  template <class T>
  std::vector<double> Download(const T* values, size_t count) const {
    std::vector<T> copied(count);
    CopyAsync(copied.data(), values, count * sizeof(T), Queue());
    Wait();
    return {copied.begin(), copied.end()};
  }

 private:
  Stream stream_ = MakeStream();
  Timer timer_;
  std::vector<DeviceMemory> buffers_;
  std::vector<HostMemory> host_;
};

}  // namespace spikebench::cuda
