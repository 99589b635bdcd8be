// Work runs as late as the API allows, so a missing wait gives a wrong result.
#include <cuda_runtime.h>
#include <sanitizer/asan_interface.h>

#include <algorithm>
#include <cstring>
#include <deque>
#include <limits>
#include <memory>
#include <stdexcept>
#include <thread>
#include <utility>
#include <vector>

#include "tests/cuda/shim/executor.h"

using Work = std::function<void()>;

struct ShimGraph {
  std::vector<Work> work;
};

namespace {

struct Queue {
  std::deque<Work> waiting;
  size_t done = 0;

  void RunUntil(size_t count) {
    while (done < count) {
      const Work work = std::move(waiting.front());
      waiting.pop_front();
      ++done;
      work();
    }
  }
  [[nodiscard]] size_t End() const { return done + waiting.size(); }
};

constexpr size_t kSharedBytes = size_t{48} << 10;

}  // namespace

struct ShimStream {
  std::shared_ptr<Queue> queue = std::make_shared<Queue>();
  std::unique_ptr<ShimGraph> capture;
  std::jthread beside_host;
};

struct ShimEvent {
  std::shared_ptr<Queue> queue = std::make_shared<Queue>();
  size_t position = 0;
};

namespace spikebench::cuda {
float4 shared_memory[kSharedBytes / sizeof(float4)];
}

namespace {

// How many each block has met. Only a cooperative launch has room for any.
std::vector<unsigned> grid_barriers;

cudaError_t Enqueue(cudaStream_t stream, Work work) {
  if (stream->capture) {
    stream->capture->work.push_back(std::move(work));
  } else {
    stream->queue->waiting.push_back(std::move(work));
  }
  return cudaSuccess;
}

}  // namespace

cudaError_t shim::Launch(const cudaLaunchConfig_t& config, const Work& thread) {
  if (config.gridDim.x == 0 || config.blockDim.x == 0 || config.blockDim.x > 1024 ||
      config.dynamicSmemBytes > kSharedBytes) {
    return cudaErrorInvalidValue;
  }
  const bool is_cooperative = config.numAttrs > 0;
  if (is_cooperative && std::cmp_greater(config.gridDim.x, TheGpu().multiprocessors))
    return cudaErrorInvalidValue;
  ++TheGpu().launches;
  TheGpu().blocks_of_last_launch = config.gridDim.x;
  return Enqueue(config.stream, [config, thread, is_cooperative] {
    grid_barriers.assign(is_cooperative ? config.gridDim.x : 0, 0);
    // Shared memory starts as rubbish, here NaN, and ends where the launch says.
    auto* shared = reinterpret_cast<char*>(spikebench::cuda::shared_memory);
    ASAN_POISON_MEMORY_REGION(shared, kSharedBytes);
    ASAN_UNPOISON_MEMORY_REGION(shared, config.dynamicSmemBytes);
    std::memset(shared, 0xff, config.dynamicSmemBytes);
    RunGrid(
        config.gridDim.x, config.blockDim.x,
        [](const void* work) { (*static_cast<const Work*>(work))(); }, &thread);
    if (std::ranges::adjacent_find(grid_barriers, std::not_equal_to()) != grid_barriers.end())
      throw std::logic_error("deadlock: some blocks skip a barrier of the grid");
  });
}

void shim::MeetGrid() {
  if (threadIdx.x == 0) ++grid_barriers.at(blockIdx.x);
  MeetBlock();
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind /*kind*/,
                            cudaStream_t stream) {
  shim::TheGpu().bytes_copied += bytes;
  return Enqueue(stream, [=] { std::memcpy(to, from, bytes); });
}

cudaError_t cudaMemsetAsync(void* memory, int value, size_t bytes, cudaStream_t stream) {
  return Enqueue(stream, [=] { std::memset(memory, value, bytes); });
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned /*flags*/) {
  *stream = new ShimStream;
  return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  delete stream;
  return cudaSuccess;
}

// The one way to run work beside the host, as a resident kernel must. The next call must be a wait.
cudaError_t cudaStreamQuery(cudaStream_t stream) {
  stream->beside_host = std::jthread([queue = stream->queue] { queue->RunUntil(queue->End()); });
  return cudaErrorNotReady;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  stream->beside_host = {};
  if (stream->capture) return cudaErrorInvalidValue;
  stream->queue->RunUntil(stream->queue->End());
  return cudaSuccess;
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned /*flags*/) {
  return Enqueue(stream, [recorded = *event] { recorded.queue->RunUntil(recorded.position); });
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned /*flags*/) {
  *event = new ShimEvent;
  return cudaSuccess;
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  delete event;
  return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  *event = {stream->queue, stream->queue->End()};
  return cudaSuccess;
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  event->queue->RunUntil(event->position);
  return cudaSuccess;
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t /*start*/, cudaEvent_t /*stop*/) {
  *milliseconds = std::numeric_limits<float>::quiet_NaN();
  return cudaSuccess;
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode /*mode*/) {
  stream->capture = std::make_unique<ShimGraph>();
  return cudaSuccess;
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  *graph = stream->capture.release();
  return cudaSuccess;
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* instance, cudaGraph_t graph,
                                          unsigned /*flags*/) {
  *instance = new ShimGraph(*graph);
  return cudaSuccess;
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t graph, cudaStream_t stream) {
  for (const Work& work : graph->work) Enqueue(stream, work);
  return cudaSuccess;
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  delete graph;
  return cudaSuccess;
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t graph) { return cudaGraphDestroy(graph); }
