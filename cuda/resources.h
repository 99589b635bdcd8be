// Checked CUDA calls, and owners of what they make.
#pragma once

#include <cuda_runtime.h>

#include <functional>
#include <memory>
#include <span>
#include <type_traits>

namespace spikebench::cuda {

inline constexpr unsigned kWarp = 32;
inline constexpr size_t kTextureAlignment = 512;

// Throws UserError with the cause, and the remedy where there is one.
void Check(cudaError_t status, const char* action);

// A release can only repeat an error that was already thrown, so its status is dropped.
template <auto kRelease>
struct Release {
  template <class T>
  void operator()(T* handle) const {
    static_cast<void>(kRelease(handle));
  }
};

template <class Handle, auto kRelease>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Release<kRelease>>;

using DeviceMemory = Owned<void*, cudaFree>;
using Stream = Owned<cudaStream_t, cudaStreamDestroy>;
using Event = Owned<cudaEvent_t, cudaEventDestroy>;
using Graph = Owned<cudaGraphExec_t, cudaGraphExecDestroy>;
using HostMemory = std::unique_ptr<void, void (*)(void*)>;

DeviceMemory AllocateOnDevice(size_t bytes);
HostMemory AllocateOnHost(size_t bytes, bool pinned);
Stream MakeStream();
Event MakeEvent(bool timed);

// Records what `enqueue` puts on the stream, and runs none of it.
Graph Capture(cudaStream_t stream, const std::function<void()>& enqueue);
void LaunchGraph(const Graph& graph, cudaStream_t stream);

// Queues the copy. The direction follows from the pointers.
void CopyAsync(void* to, const void* from, size_t bytes, cudaStream_t stream);

// What is queued on `waiter` from now on runs after all that is now queued on `other`.
void WaitForStream(cudaStream_t waiter, cudaStream_t other, const Event& marker);

struct LaunchShape {
  size_t blocks = 0;
  unsigned threads = 0;
  size_t shared_bytes = 0;
  bool cooperative = false;  // All blocks run at once, and so can meet at a barrier.
};

template <class Argument>
void Launch(void (*function)(Argument), const LaunchShape& shape, cudaStream_t stream,
            const Argument& argument) {
  cudaLaunchConfig_t config{};
  config.gridDim = dim3(static_cast<unsigned>(shape.blocks));
  config.blockDim = dim3(shape.threads);
  config.dynamicSmemBytes = shape.shared_bytes;
  config.stream = stream;
  cudaLaunchAttribute together{};
  together.id = cudaLaunchAttributeCooperative;
  together.val.cooperative = 1;
  config.attrs = &together;
  config.numAttrs = shape.cooperative ? 1 : 0;
  Check(cudaLaunchKernelEx(&config, function, argument), "launch a kernel");
}

class Texture {
 public:
  // Rows of float32 values, interpolated along each row and clamped at its ends.
  Texture(std::span<const float> rows, size_t row_length, cudaStream_t stream);
  // Fetches by index from device memory. A float64 comes as two integers.
  Texture(void* values, size_t count, size_t bytes_per_value);
  Texture(const Texture&) = delete;
  Texture& operator=(const Texture&) = delete;
  ~Texture();

  [[nodiscard]] cudaTextureObject_t Handle() const { return handle_; }

 private:
  Owned<cudaArray_t, cudaFreeArray> array_;
  cudaTextureObject_t handle_ = 0;
};

// A named span on Nsight's timeline.
class ProfilerRange {
 public:
  explicit ProfilerRange(const char* name);
  ProfilerRange(const ProfilerRange&) = delete;
  ProfilerRange& operator=(const ProfilerRange&) = delete;
  ~ProfilerRange();
};

}  // namespace spikebench::cuda
