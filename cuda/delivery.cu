// Spike delivery on the GPU. A warp's threads take neighbouring sources of weights that are stored
// by target, or neighbouring targets of weights that are stored by source, so their loads coalesce.
#include <algorithm>
#include <deque>
#include <stdexcept>

#include "cuda/backend.h"
#include "cuda/device_code.cuh"
#include "cuda/device_kernel.h"

namespace spikebench {
namespace cuda {
namespace {

constexpr unsigned kDeliveryBlock = 256;
constexpr unsigned kSourcesPerThread = 32;
constexpr unsigned kSourcesPerBlock = kDeliveryBlock * kSourcesPerThread;

enum class Reduction : uint8_t { kAtomics, kSharedTree, kWarpShuffle };

struct DeviceSynapses {
  const uint32_t* spikes;
  size_t sources;
  unsigned targets;
  const float* weights;
  size_t target_stride;
  const cudaTextureObject_t* textures;  // One for each target: all weights are too many for one.
  double* sums;                         // Each target's, and then the number of spikes.
  unsigned* list;                       // Its length, and then the sources that fired.
};

// Adds every thread's `value` to `total`. The sums are exact, so the order does not matter.
template <Reduction kReduction>
__device__ __forceinline__ void Reduce(double value, double* total) {
  if constexpr (kReduction == Reduction::kSharedTree) {
    auto* partial = reinterpret_cast<double*>(shared_memory);
    partial[threadIdx.x] = value;
    for (unsigned half = kDeliveryBlock / 2; half > 0; half /= 2) {
      __syncthreads();
      if (threadIdx.x < half) partial[threadIdx.x] += partial[threadIdx.x + half];
    }
    value = threadIdx.x == 0 ? partial[0] : 0;
    __syncthreads();
  } else if constexpr (kReduction == Reduction::kWarpShuffle) {
    for (int distance = kWarp / 2; distance > 0; distance /= 2) {
      value += __shfl_xor_sync(kWholeWarp, value, distance);
    }
    if (threadIdx.x % kWarp != 0) value = 0;
  }
  if (value != 0) atomicAdd(total, value);
}

template <Reduction kReduction, bool kTextured>
__global__ void DeliverSpikes(const DeviceSynapses synapses) {
  // A thread's sources lie a block apart.
  const size_t first = size_t{blockIdx.x} * kSourcesPerBlock + threadIdx.x;
  unsigned fired = 0;
  for (unsigned i = 0; i < kSourcesPerThread; ++i) {
    const size_t source = first + size_t{i} * kDeliveryBlock;
    if (source < synapses.sources) {
      fired |= ((synapses.spikes[source / kWarp] >> (source % kWarp)) & 1U) << i;
    }
  }
  // All threads that reduce together must stay or leave together.
  if constexpr (kReduction == Reduction::kAtomics) {
    if (fired == 0) return;
  } else if constexpr (kReduction == Reduction::kWarpShuffle) {
    if (__ballot_sync(kWholeWarp, fired != 0 ? 1 : 0) == 0) return;
  }
  Reduce<kReduction>(__popc(fired), synapses.sums + synapses.targets);
  for (unsigned target = 0; target < synapses.targets; ++target) {
    const cudaTextureObject_t texture = kTextured ? synapses.textures[target] : 0;
    double sum = 0;
    SPIKEBENCH_UNROLL
    for (unsigned i = 0; i < kSourcesPerThread; ++i) {
      const size_t source = first + size_t{i} * kDeliveryBlock;
      float weight = 0;
      if (((fired >> i) & 1) != 0) {
        weight = kTextured ? tex1Dfetch<float>(texture, static_cast<int>(source))
                           : synapses.weights[target * synapses.target_stride + source];
      }
      sum += static_cast<double>(weight);
    }
    Reduce<kReduction>(sum, synapses.sums + target);
  }
}

// A thread for each word of spikes.
__global__ void ListSpikes(const DeviceSynapses synapses) {
  const size_t first = (size_t{blockIdx.x} * blockDim.x + threadIdx.x) * kWarp;
  if (first >= synapses.sources) return;
  unsigned word = synapses.spikes[first / kWarp];
  if (synapses.sources - first < kWarp) word &= (1U << (synapses.sources - first)) - 1;
  if (word == 0) return;
  unsigned place = 1 + atomicAdd(synapses.list, static_cast<unsigned>(__popc(word)));
  for (; word != 0; word &= word - 1) {
    const auto lowest = static_cast<unsigned>(__popc(~word & (word - 1)));
    synapses.list[place++] = static_cast<unsigned>(first) + lowest;
  }
}

// Each warp takes its share of the list, so only the weights of sources that fired are read.
__global__ void WalkSpikeList(const DeviceSynapses synapses) {
  const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned warps = gridDim.x * blockDim.x / kWarp;
  const unsigned spikes = synapses.list[0];
  if (thread == 0) synapses.sums[synapses.targets] = spikes;
  for (unsigned target = thread % kWarp; target < synapses.targets; target += kWarp) {
    double sum = 0;
    for (unsigned i = thread / kWarp; i < spikes; i += warps) {
      const size_t source = synapses.list[1 + i];
      sum += static_cast<double>(synapses.weights[source * synapses.targets + target]);
    }
    if (sum != 0) atomicAdd(synapses.sums + target, sum);
  }
}

struct DeviceInputs {
  const double* sums;
  unsigned targets;
  double* currents;
};

__global__ void WriteInputs(const DeviceInputs inputs) {
  for (unsigned target = threadIdx.x; target < inputs.targets; target += blockDim.x) {
    inputs.currents[target] = inputs.sums[target] > 0 ? inputs.sums[target] : 0;
  }
}

struct DeliveryCode {
  void (*function)(DeviceSynapses);
  bool textured;
  bool feeds_on_device;
  bool walks_a_list = false;
};

DeviceView ViewOf(Kernel& kernel) {
  auto* resident = dynamic_cast<ResidentKernel*>(&kernel);
  if (resident == nullptr) throw std::logic_error("a cuda delivery needs a cuda kernel");
  return resident->View();
}

class DeviceDelivery final : public Delivery {
 public:
  DeviceDelivery(const EnlargedWeights& weights, const DeliveryCode& design)
      : design_(design),
        sum_bytes_((weights.Targets() + 1) * sizeof(double)),
        weights_(AllocateOnDevice(StrideOf(weights) * weights.Targets() * sizeof(float))),
        sums_(AllocateOnDevice(sum_bytes_)),
        host_sums_(AllocateOnHost(sum_bytes_, true)) {
    synapses_.sources = weights.Sources();
    synapses_.targets = static_cast<unsigned>(weights.Targets());
    synapses_.weights = static_cast<const float*>(weights_.get());
    synapses_.target_stride = StrideOf(weights);
    synapses_.sums = static_cast<double*>(sums_.get());
    if (design.walks_a_list) {
      list_ = AllocateOnDevice((1 + weights.Sources()) * sizeof(unsigned));
      synapses_.list = static_cast<unsigned*>(list_.get());
      UploadBySource(weights);
    } else {
      UploadByTarget(weights);
    }
  }

  size_t Deliver(Kernel& source, int row, std::span<double> sums) override {
    cudaStream_t stream = EnqueueSums(source, row);
    CopyAsync(host_sums_.get(), sums_.get(), sum_bytes_, stream);
    Check(cudaStreamSynchronize(stream), "deliver spikes");
    const auto* copied = static_cast<const double*>(host_sums_.get());
    std::copy_n(copied, sums.size(), sums.begin());
    return static_cast<size_t>(copied[synapses_.targets]);
  }

  void Feed(Kernel& source, int row, Kernel& target, std::span<double> sums) override {
    if (!design_.feeds_on_device) return Delivery::Feed(source, row, target, sums);
    const DeviceView level2 = ViewOf(target);
    if (level2.float64_currents == nullptr) throw std::logic_error("level 2 must be float64");
    cudaStream_t stream = EnqueueSums(source, row);
    WaitForStream(stream, level2.stream, marker_);  // Its last step may still read the currents.
    Launch(&WriteInputs, {1, kDeliveryBlock}, stream,
           DeviceInputs{synapses_.sums, synapses_.targets, level2.float64_currents});
    WaitForStream(level2.stream, stream, marker_);
  }

 private:
  static size_t StrideOf(const EnlargedWeights& weights) {
    return RoundUp(weights.Sources(), kTextureAlignment / sizeof(float));
  }

  // Both copy a part of the weights at a time, so that the host never holds them all.
  void UploadBySource(const EnlargedWeights& weights) {
    constexpr size_t kSourcesAtOnce = 32768;
    const Stream stream = MakeStream();
    std::vector<float> part;
    for (size_t first = 0; first < weights.Sources(); first += kSourcesAtOnce) {
      part.clear();
      for (size_t i = first; i < std::min(first + kSourcesAtOnce, weights.Sources()); ++i)
        part.insert(part.end(), weights.FromSource(i).begin(), weights.FromSource(i).end());
      CopyAsync(static_cast<float*>(weights_.get()) + first * weights.Targets(), part.data(),
                part.size() * sizeof(float), stream.get());
      Check(cudaStreamSynchronize(stream.get()), "copy weights");
    }
  }

  void UploadByTarget(const EnlargedWeights& weights) {
    const Stream stream = MakeStream();
    std::vector<float> row(weights.Sources());
    std::vector<cudaTextureObject_t> handles;
    for (size_t target = 0; target < weights.Targets(); ++target) {
      float* on_device = static_cast<float*>(weights_.get()) + target * synapses_.target_stride;
      weights.WriteToTarget(target, row.data());
      CopyAsync(on_device, row.data(), row.size() * sizeof(float), stream.get());
      Check(cudaStreamSynchronize(stream.get()), "copy weights");
      if (design_.textured) {
        handles.push_back(textures_.emplace_back(on_device, row.size(), sizeof(float)).Handle());
      }
    }
    if (handles.empty()) return;
    const size_t bytes = handles.size() * sizeof(cudaTextureObject_t);
    handles_ = AllocateOnDevice(bytes);
    CopyAsync(handles_.get(), handles.data(), bytes, stream.get());
    Check(cudaStreamSynchronize(stream.get()), "copy texture handles");
    synapses_.textures = static_cast<const cudaTextureObject_t*>(handles_.get());
  }

  // Queues the sums after the source's steps, on the source's own stream, and returns that stream.
  cudaStream_t EnqueueSums(Kernel& source, int row) {
    const DeviceView level1 = ViewOf(source);
    cudaStream_t stream = level1.stream;
    synapses_.spikes = static_cast<const uint32_t*>(level1.spikes) +
                       static_cast<size_t>(row) * level1.row_bytes / sizeof(uint32_t);
    Check(cudaMemsetAsync(sums_.get(), 0, sum_bytes_, stream), "clear the sums");
    const LaunchShape shape{DivideRoundingUp(synapses_.sources, kSourcesPerBlock), kDeliveryBlock,
                            kDeliveryBlock * sizeof(double)};
    if (design_.walks_a_list) {
      Check(cudaMemsetAsync(list_.get(), 0, sizeof(unsigned), stream), "clear the list of spikes");
      Launch(&ListSpikes, shape, stream, synapses_);
    }
    Launch(design_.function, shape, stream, synapses_);
    return stream;
  }

  DeliveryCode design_;
  size_t sum_bytes_;
  DeviceMemory weights_;
  DeviceMemory sums_;
  HostMemory host_sums_;
  std::deque<Texture> textures_;
  DeviceMemory handles_;
  DeviceMemory list_;
  Event marker_ = MakeEvent(false);
  DeviceSynapses synapses_{};
};

template <Reduction kReduction, bool kTextured = false, bool kFeedsOnDevice = false>
void Use(DeliveryDesign& d) {
  d.level2_on_device = kFeedsOnDevice;
  d.make = [](const EnlargedWeights& weights, const Tuning& /*tuning*/) {
    return std::make_unique<DeviceDelivery>(
        weights, DeliveryCode{&DeliverSpikes<kReduction, kTextured>, kTextured, kFeedsOnDevice});
  };
}

void UseSpikeList(DeliveryDesign& d) {
  d.make = [](const EnlargedWeights& weights, const Tuning& /*tuning*/) {
    return std::make_unique<DeviceDelivery>(weights,
                                            DeliveryCode{&WalkSpikeList, false, false, true});
  };
}

}  // namespace
}  // namespace cuda

std::vector<DeliveryRecord> CudaDeliveries() {
  using cuda::Reduction;
  // clang-format off
  return DeliveryRecords(kCuda, {
    {.name = "atomics",       .parent = "scalar/bitmask",
     .change = "every thread adds its sums atomically",
     .apply = cuda::Use<Reduction::kAtomics>},
    {.name = "shared",        .parent = "atomics",
     .change = "a block first reduces in shared memory",
     .apply = cuda::Use<Reduction::kSharedTree>},
    {.name = "shuffle",       .parent = "atomics",
     .change = "a warp first reduces by shuffles",
     .apply = cuda::Use<Reduction::kWarpShuffle>},
    {.name = "texture",       .parent = "shuffle",        .change = "weights through a texture",
     .apply = cuda::Use<Reduction::kWarpShuffle, true>},
    {.name = "spike_list",    .parent = "shuffle",
     .change = "warps walk a list of spikes, over weights by source",
     .apply = cuda::UseSpikeList},
    {.name = "host_level2",   .parent = "shuffle",
     .change = "level 2's step is timed too, on the host",
     .apply = [](DeliveryDesign& d) { d.scope = DeliveryScope::kWithLevel2; }},
    {.name = "device_level2", .parent = "host_level2",
     .change = "level 2 on the device, with no copy",
     .apply = cuda::Use<Reduction::kWarpShuffle, false, true>},
  }, "shuffle");
  // clang-format on
}

}  // namespace spikebench
