// The device functions behind kernels/workloads/ceilings/device_ceilings.h, and their launches.
#include "cuda/backend.h"
#include "cuda/device_code.cuh"
#include "cuda/workbench.h"

namespace spikebench {
namespace cuda {
namespace {

template <class Real>
struct ChainArguments {
  Real* sums;
  int trips;
  Real one;
};

template <class Real, DeviceOperation kOperation>
__device__ __forceinline__ Real NextInChain(Real x, Real one) {
  if constexpr (kOperation == DeviceOperation::kMultiplyAdd) {
    return x * one + one;
  } else if constexpr (!kIsFloat32<Real>) {
    return kOperation == DeviceOperation::kDivision ? 3 / x : std::exp(-x);
  } else {
    return kOperation == DeviceOperation::kDivision ? __fdividef(3 * one, x) : __expf(-x);
  }
}

template <class Real, DeviceOperation kOperation>
__global__ void RunChains(const ChainArguments<Real> arguments) {
  std::array<Real, kDeviceChains> chains;
  SPIKEBENCH_UNROLL
  for (size_t i = 0; i < kDeviceChains; ++i) chains[i] = static_cast<Real>(i + 1) * arguments.one;
  constexpr int kTripsAtOnce = 16;  // Unrolling hides the cost of the loop itself.
  for (int trip = 0; trip < arguments.trips; trip += kTripsAtOnce) {
    SPIKEBENCH_UNROLL
    for (size_t i = 0; i < kTripsAtOnce * kDeviceChains; ++i) {
      Real& x = chains[i % kDeviceChains];
      x = NextInChain<Real, kOperation>(x, arguments.one);
    }
  }
  Real sum = 0;
  SPIKEBENCH_UNROLL
  for (size_t i = 0; i < kDeviceChains; ++i) sum += chains[i];
  arguments.sums[size_t{blockIdx.x} * blockDim.x + threadIdx.x] = sum;
}

struct SweepArguments {
  float4* values;
  size_t length;
  float* sums;  // Of the first and the last value, where nothing else is written.
  int sweeps;
};

template <size_t kWritten>
__device__ __forceinline__ void SweepOnce(const SweepArguments& arguments, size_t i) {
  const float4 input = __ldcg(arguments.values + kWritten * arguments.length + i);
  if constexpr (kWritten == 0) {
    // No sum is negative, but the compiler cannot know that, and so keeps every load.
    const float sum = input.x + input.y + input.z + input.w;
    if (sum < 0 || i == 0 || i + 1 == arguments.length) {
      atomicAdd(arguments.sums + (i == 0 ? 0 : 1), sum / 4);
    }
  } else {
    std::array<float4, kWritten> values;
    SPIKEBENCH_UNROLL
    for (size_t a = 0; a < kWritten; ++a)
      values[a] = __ldcg(arguments.values + a * arguments.length + i);
    SPIKEBENCH_UNROLL
    for (size_t a = 0; a < kWritten; ++a) {
      const float4& x = values[a];
      __stwb(arguments.values + a * arguments.length + i,
             float4{x.x + input.x, x.y + input.y, x.z + input.z, x.w + input.w});
    }
  }
}

// The loads pass by L1, so each sweep reaches L2.
template <size_t kWritten>
__global__ void SweepArrays(const SweepArguments arguments) {
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  for (int sweep = 0; sweep < arguments.sweeps; ++sweep) SweepOnce<kWritten>(arguments, i);
}

struct WalkArguments {
  const uint32_t* words;
  uint32_t* lines;
  int steps;
  int work;
  uint32_t zero;
};

// A warp is what a multiprocessor switches between, so each warp is one stream.
__global__ void WalkLines(const WalkArguments arguments) {
  const size_t stream = (size_t{blockIdx.x} * blockDim.x + threadIdx.x) / kWarp;
  uint32_t line = arguments.lines[stream];
  uint32_t product = 3;
  __syncthreads();
  for (int step = 0; step < arguments.steps; ++step) {
    line = __ldcg(arguments.words + size_t{line} * kDeviceWordsPerLine);
    product |= line;
    for (int i = 0; i < arguments.work; ++i) product *= product;
  }
  if (threadIdx.x % kWarp == 0) arguments.lines[stream] = line + (product & arguments.zero);
}

__global__ void CountLaunch(uint32_t* counter) { ++*counter; }

constexpr unsigned kProbeBlock = 256;

class Probe final : public DeviceProbe {
 public:
  explicit Probe(const Device& device)
      : bench_(std::make_shared<Workbench>(device)), l2_bytes_(device.l2_bytes) {}

  DeviceJob Arithmetic(DeviceOperation operation, Precision precision, size_t lanes,
                       int trips) override {
    return precision == Precision::kFloat32 ? Chains<float>(operation, lanes, trips)
                                            : Chains<double>(operation, lanes, trips);
  }

  DeviceJob Sweep(const Mix& mix, size_t length, int sweeps) override {
    float* values = bench_->Filled(length * mix.read, 1.0F);
    float* sums = bench_->Filled(2, 1.0F);
    // Within one launch a thread meets its own values again, which only L2 may serve.
    const int launches = length * mix.read * sizeof(float) <= l2_bytes_ ? 1 : sweeps;
    const SweepArguments arguments{reinterpret_cast<float4*>(values), length / 4, sums,
                                   sweeps / launches};
    void (*function)(SweepArguments) = &SweepArrays<0>;
    if (mix.written == 2) function = &SweepArrays<2>;
    if (mix.written == 4) function = &SweepArrays<4>;
    // Like the best kernels, this replays its launches from a graph, which costs least.
    const auto graph = std::make_shared<Graph>(Capture(bench_->Queue(), [&] {
      for (int launch = 0; launch < launches; ++launch) {
        Launch(function, {arguments.length / kProbeBlock, kProbeBlock}, bench_->Queue(), arguments);
      }
    }));
    const float* first = mix.written == 0 ? sums : values;
    const float* last = mix.written == 0 ? sums + 1 : values + mix.written * length - 1;
    return JobOf([graph](cudaStream_t stream) { LaunchGraph(*graph, stream); },
                 [=, bench = bench_] {
                   return std::vector{bench->Download(first, 1)[0] - 1,
                                      bench->Download(last, 1)[0] - 1};
                 });
  }

  DeviceJob Walk(std::span<const uint32_t> words, std::span<const uint32_t> starts, size_t streams,
                 int steps, int work) override {
    const WalkArguments arguments{bench_->Upload(words), bench_->Upload(starts), steps, work, 0};
    const LaunchShape shape{starts.size() / streams, static_cast<unsigned>(streams) * kWarp};
    return JobOf([=](cudaStream_t stream) { Launch(&WalkLines, shape, stream, arguments); },
                 [=, bench = bench_] { return bench->Download(arguments.lines, starts.size()); });
  }

  DeviceJob Launches(int count) override {
    uint32_t* counter = bench_->Filled(1, 0U);
    return JobOf(
        [=](cudaStream_t stream) {
          for (int i = 0; i < count; ++i) Launch(&CountLaunch, {1, 1}, stream, counter);
        },
        [=, bench = bench_] { return bench->Download(counter, 1); });
  }

  DeviceJob RoundTrip(std::span<const float> values) override {
    const size_t count = values.size();
    float* sent = bench_->OnHost<float>(count, true);
    float* received = bench_->OnHost<float>(count, true);
    float* on_device = bench_->Filled(count, 0.0F);
    std::copy(values.begin(), values.end(), sent);
    return JobOf(
        [=](cudaStream_t stream) {
          CopyAsync(on_device, sent, count * sizeof(float), stream);
          CopyAsync(received, on_device, count * sizeof(float), stream);
        },
        [=] { return std::vector<double>(received, received + count); });
  }

 private:
  DeviceJob JobOf(const std::function<void(cudaStream_t)>& enqueue,
                  const std::function<std::vector<double>()>& read) {
    return {[enqueue, bench = bench_] { return bench->Seconds([&] { enqueue(bench->Queue()); }); },
            read, [bench = bench_] { return bench->TakeClock(); }};
  }

  template <class Real>
  DeviceJob Chains(DeviceOperation operation, size_t lanes, int trips) {
    const ChainArguments<Real> arguments{bench_->Filled<Real>(lanes, 0), trips, 1};
    void (*function)(ChainArguments<Real>) = &RunChains<Real, DeviceOperation::kMultiplyAdd>;
    if (operation == DeviceOperation::kDivision) {
      function = &RunChains<Real, DeviceOperation::kDivision>;
    }
    if (operation == DeviceOperation::kExp) function = &RunChains<Real, DeviceOperation::kExp>;
    return JobOf(
        [=](cudaStream_t stream) {
          Launch(function, {lanes / kProbeBlock, kProbeBlock}, stream, arguments);
        },
        [=, bench = bench_] { return bench->Download(arguments.sums, lanes); });
  }

  std::shared_ptr<Workbench> bench_;
  size_t l2_bytes_;
};

}  // namespace
}  // namespace cuda

DeviceTraits CudaTraits(const cuda::Device& device) {
  DeviceTraits traits;
  traits.backend = &kCuda;
  traits.unavailable = device.unavailable;
  traits.cores = static_cast<size_t>(device.multiprocessors);
  traits.lanes_per_core = 6144;  // A whole number of waves, whether 1024, 1536 or 2048 fit at once.
  traits.most_streams = 32;
  traits.cache_bytes = static_cast<double>(device.l2_bytes);
  traits.cache_name = "L2";
  traits.trips = 4096;
  traits.open = [device] { return std::make_unique<cuda::Probe>(device); };
  return traits;
}

}  // namespace spikebench
