// The device function behind every design.
#pragma once

#include <cooperative_groups.h>

#include "cuda/device_code.cuh"
#include "cuda/device_kernel.h"
#include "cuda/rates.cuh"

namespace spikebench::cuda {

__device__ __forceinline__ void Load16Bytes(const float* address, float* values) {
  const float4 wide = *reinterpret_cast<const float4*>(address);
  values[0] = wide.x;
  values[1] = wide.y;
  values[2] = wide.z;
  values[3] = wide.w;
}

__device__ __forceinline__ void Load16Bytes(const double* address, double* values) {
  const double2 wide = *reinterpret_cast<const double2*>(address);
  values[0] = wide.x;
  values[1] = wide.y;
}

// nvcc splits a plain assignment into narrow stores for all fields but the first.
__device__ __forceinline__ void Store16Bytes(const float* values, float* address) {
  __stwb(reinterpret_cast<float4*>(address), float4{values[0], values[1], values[2], values[3]});
}

__device__ __forceinline__ void Store16Bytes(const double* values, double* address) {
  __stwb(reinterpret_cast<double2*>(address), double2{values[0], values[1]});
}

// What one thread does for one tile.
template <class Text, class Real, class Code>
class TileThread {
 public:
  static constexpr unsigned kCount = Code::kNeuronsPerThread;
  static constexpr size_t kFields = Text::kVariables + 1;

  __device__ __forceinline__ TileThread(const DeviceSweep<Real>& sweep, unsigned tile)
      : sweep_(sweep),
        tile_start_(size_t{tile} * blockDim.x * kCount),
        first_(tile_start_ + (threadIdx.x - (Code::kWideAccess ? 0 : Lane())) * kCount +
               (Code::kWideAccess ? 0 : Lane())),
        spikes_(sweep.spikes + first_ / kWarp) {}

  __device__ __forceinline__ void Load() {
    if constexpr (Code::kRoute == Route::kShared && Text::kRates == 0) {
      LoadThroughSharedMemory();
    } else {
      SPIKEBENCH_UNROLL
      for (size_t field = 0; field < kFields; ++field) LoadField(field);
    }
  }

  __device__ __forceinline__ void SkipRows(int steps) {
    spikes_ += static_cast<size_t>(steps) * sweep_.words_per_step;
  }

  __device__ __forceinline__ void LoadInputs() { LoadField(Text::kVariables); }

  template <class Source>
  __device__ __forceinline__ void Advance(const ConstantsOf<Text, Real>& k, const Source& rates) {
    std::array<bool, kCount> fired;
    SPIKEBENCH_UNROLL
    for (unsigned i = 0; i < kCount; ++i) {
      StateOf<Text, Real> state;
      SPIKEBENCH_UNROLL
      for (size_t field = 0; field < Text::kVariables; ++field) state[field] = values_[field][i];
      fired[i] = Step<Text>(k, state, values_[Text::kVariables][i], rates);
      SPIKEBENCH_UNROLL
      for (size_t field = 0; field < Text::kVariables; ++field) values_[field][i] = state[field];
    }
    StoreSpikes(fired);
    spikes_ += sweep_.words_per_step;
  }

  __device__ __forceinline__ void Store() const {
    SPIKEBENCH_UNROLL
    for (size_t field = 0; field < Text::kVariables; ++field) {
      SPIKEBENCH_UNROLL
      for (unsigned i = 0; i < kCount; i += kPerAccess) {
        Real* address = sweep_.values + Index(field, NeuronOf(i));
        if constexpr (Code::kWideAccess) {
          Store16Bytes(&values_[field][i], address);
        } else {
          *address = values_[field][i];
        }
      }
    }
  }

 private:
  static constexpr unsigned kPerAccess = Code::kWideAccess ? 16 / sizeof(Real) : 1;

  static __device__ __forceinline__ unsigned Lane() { return threadIdx.x % kWarp; }

  // Wide accesses need a thread's neurons side by side; narrow ones coalesce with them a warp
  // apart, and then each ballot is a whole word of spikes.
  [[nodiscard]] __device__ __forceinline__ size_t NeuronOf(unsigned i) const {
    return first_ + size_t{i} * (Code::kWideAccess ? 1 : kWarp);
  }

  [[nodiscard]] __device__ __forceinline__ size_t Index(size_t field, size_t neuron) const {
    return Code::kArrayOfStructs ? neuron * kFields + field : field * sweep_.field_stride + neuron;
  }

  [[nodiscard]] __device__ __forceinline__ const Real* Address(size_t field, size_t neuron) const {
    const bool is_input = field == Text::kVariables && !Code::kArrayOfStructs;
    return is_input ? sweep_.currents + neuron : sweep_.values + Index(field, neuron);
  }

  __device__ __forceinline__ void LoadField(size_t field) {
    SPIKEBENCH_UNROLL
    for (unsigned i = 0; i < kCount; i += kPerAccess) {
      if constexpr (Code::kWideAccess) {
        Load16Bytes(Address(field, NeuronOf(i)), &values_[field][i]);
      } else if (field == Text::kVariables && kRoutesInputs) {
        values_[field][i] = LoadRoutedInput(NeuronOf(i));
      } else {
        values_[field][i] = *Address(field, NeuronOf(i));
      }
    }
  }

  static constexpr bool kRoutesInputs =
      Code::kRoute == Route::kReadOnly || (Code::kRoute == Route::kTexture && Text::kRates == 0);

  [[nodiscard]] __device__ __forceinline__ Real LoadRoutedInput(size_t neuron) const {
    if constexpr (Code::kRoute != Route::kTexture) {
      return __ldg(sweep_.currents + neuron);
    } else if constexpr (kIsFloat32<Real>) {
      return tex1Dfetch<float>(sweep_.texture, static_cast<int>(neuron));
    } else {
      const int2 halves = tex1Dfetch<int2>(sweep_.texture, static_cast<int>(neuron));
      return __hiloint2double(halves.y, halves.x);
    }
  }

  // The block copies its tile in 16-byte pieces, and each thread then picks its own neuron out.
  __device__ __forceinline__ void LoadThroughSharedMemory() {
    static_assert(kCount == 1);
    constexpr unsigned kPerPiece = sizeof(float4) / sizeof(Real);
    const unsigned pieces = blockDim.x / kPerPiece;
    for (unsigned i = threadIdx.x; i < kFields * pieces; i += blockDim.x) {
      shared_memory[i] = *reinterpret_cast<const float4*>(
          Address(i / pieces, tile_start_ + size_t{i % pieces} * kPerPiece));
    }
    __syncthreads();
    const Real* staged = reinterpret_cast<const Real*>(shared_memory);
    SPIKEBENCH_UNROLL
    for (size_t field = 0; field < kFields; ++field) {
      values_[field][0] = staged[field * blockDim.x + threadIdx.x];
    }
  }

  __device__ __forceinline__ void StoreSpikes(const std::array<bool, kCount>& fired) const {
    if constexpr (Code::kAtomicSpikes) {
      if (fired[0]) atomicOr(spikes_, 1U << Lane());
    } else if constexpr (Code::kWideAccess) {
      constexpr unsigned kThreadsPerWord = kWarp / kCount;
      unsigned word = 0;
      SPIKEBENCH_UNROLL
      for (unsigned i = 0; i < kCount; ++i) word |= fired[i] ? 1U << i : 0;
      word <<= threadIdx.x % kThreadsPerWord * kCount;
      SPIKEBENCH_UNROLL
      for (int distance = 1; distance < static_cast<int>(kThreadsPerWord); distance *= 2) {
        word |= __shfl_xor_sync(kWholeWarp, word, distance);
      }
      if (threadIdx.x % kThreadsPerWord == 0) *spikes_ = word;
    } else {
      struct alignas(kCount * sizeof(uint32_t)) Words {
        std::array<uint32_t, kCount> each;
      } words;
      SPIKEBENCH_UNROLL
      for (unsigned i = 0; i < kCount; ++i) words.each[i] = __ballot_sync(kWholeWarp, fired[i]);
      if (Lane() == 0) *reinterpret_cast<Words*>(spikes_) = words;
    }
  }

  const DeviceSweep<Real>& sweep_;
  size_t tile_start_;
  size_t first_;
  uint32_t* spikes_;  // This thread's word in the row of its next step.
  std::array<std::array<Real, kCount>, kFields> values_;
};

template <class Text, class Real, class Code>
__device__ __forceinline__ auto RatesFor(const DeviceSweep<Real>& sweep) {
  constexpr RateMethod kMethod = Code::kRates;
  if constexpr (kMethod != RateMethod::kTable || Code::kRoute == Route::kGlobal) {
    return RateSource<kMethod, Real, IntrinsicMath>{sweep.table};
  } else if constexpr (Code::kRoute == Route::kTexture) {
    return TextureRates{sweep.texture};
  } else if constexpr (Code::kRoute == Route::kReadOnly) {
    return RateSource<kMethod, Real, IntrinsicMath, ReadOnlyTable<Real>>{{sweep.table}};
  } else {
    Real* staged = reinterpret_cast<Real*>(shared_memory);
    for (unsigned i = threadIdx.x; i < Text::kRates * kTablePoints; i += blockDim.x) {
      staged[i] = sweep.table[i];
    }
    __syncthreads();
    return RateSource<kMethod, Real>{staged};
  }
}

template <class Text, class Real, class Code, class Source>
__device__ __forceinline__ void StepTile(const DeviceSweep<Real>& sweep, const Source& rates,
                                         unsigned tile) {
  const auto k = UnpackConstants<Text, Real>(sweep.constants.data());
  TileThread<Text, Real, Code> thread(sweep, tile);
  thread.Load();
  if constexpr (Code::kFused) {
    // Told to unroll, nvcc would keep the test of the loop's end after every step.
    constexpr int kStepsPerTrip = Text::kVariables <= 2 && Text::kRates == 0 ? 8 : 4;
    int steps = sweep.steps;
    SPIKEBENCH_DO_NOT_UNROLL
    for (; steps >= kStepsPerTrip; steps -= kStepsPerTrip) {
      SPIKEBENCH_UNROLL
      for (int step = 0; step < kStepsPerTrip; ++step) thread.Advance(k, rates);
    }
    SPIKEBENCH_DO_NOT_UNROLL
    for (; steps > 0; --steps) thread.Advance(k, rates);
  } else {
    thread.Advance(k, rates);
  }
  thread.Store();
}

// A block keeps its first tile in registers. The tiles that the grid cannot hold pass through
// memory. Each step reads its inputs anew, after all the spikes of the step before are written.
template <class Text, class Real, class Code, class Source>
__device__ __forceinline__ void StepWithBarriers(const DeviceSweep<Real>& sweep,
                                                 const Source& rates) {
  const auto k = UnpackConstants<Text, Real>(sweep.constants.data());
  TileThread<Text, Real, Code> resident(sweep, blockIdx.x);
  resident.Load();
  for (int step = 0; step < sweep.steps; ++step) {
    if (step > 0) {
      cooperative_groups::this_grid().sync();
      resident.LoadInputs();
    }
    resident.Advance(k, rates);
    for (unsigned tile = blockIdx.x + gridDim.x; tile < sweep.tiles; tile += gridDim.x) {
      TileThread<Text, Real, Code> passing(sweep, tile);
      passing.Load();
      passing.SkipRows(step);
      passing.Advance(k, rates);
      passing.Store();
    }
  }
  resident.Store();
}

template <class Model, class Real, class Code, class Text = FormOf<Model, Code::kRates>>
__device__ __forceinline__ void StepBlock(const DeviceSweep<Real>& sweep) {
  const auto rates = RatesFor<Text, Real, Code>(sweep);
  if constexpr (Code::kPersistent) {
    StepWithBarriers<Text, Real, Code>(sweep, rates);
  } else if constexpr (Code::kRoute == Route::kShared && Text::kRates > 0) {
    for (unsigned tile = blockIdx.x; tile < sweep.tiles; tile += gridDim.x) {
      StepTile<Text, Real, Code>(sweep, rates, tile);
    }
  } else {
    StepTile<Text, Real, Code>(sweep, rates, blockIdx.x);
  }
}

template <class Text, class Real>
inline constexpr Design kRoot{{}, kTraitsOf<Text>, kIsFloat32<Real>};

template <class Text, class Real>
constexpr Design DesignAt(size_t rung) {
  const auto ladder = Ladder(kRoot<Text, Real>);
  return DesignOf(ladder, ladder[rung].name, kRoot<Text, Real>);
}

// Device code can read only those of the host's constants that are plain numbers.
template <class Text, class Real, size_t kRung>
struct CodeOf {
  static constexpr DeviceCode kCode = DesignAt<Text, Real>(kRung);
  static constexpr auto kArrayOfStructs = kCode.array_of_structs;
  static constexpr auto kAtomicSpikes = kCode.atomic_spikes;
  static constexpr auto kRates = kCode.rates;
  static constexpr auto kRoute = kCode.route;
  static constexpr auto kNeuronsPerThread = kCode.neurons_per_thread;
  static constexpr auto kWideAccess = kCode.wide_access;
  static constexpr auto kFused = kCode.fused;
  static constexpr auto kPersistent = kCode.persistent;
};

constexpr uint32_t HashOfName(std::string_view name) {
  uint32_t hash = 0;
  for (const char letter : name) hash = 31 * hash + static_cast<uint32_t>(letter);
  return hash;
}

// `kRung` is a line of the ladder, counted from 0. `kName` is the hash of its name, by which the
// function is found in a build with another ladder too.
template <class Text, class Real, uint32_t kName, size_t kRung>
__global__ void StepNeurons(const DeviceSweep<Real> sweep) {
  StepBlock<Text, Real, CodeOf<Text, Real, kRung>>(sweep);
}

template <class Text, class Real, uint32_t kName, size_t kRung>
__global__ void __launch_bounds__(kLargestBlock)
    StepNeuronsInAnyBlock(const DeviceSweep<Real> sweep) {
  StepBlock<Text, Real, CodeOf<Text, Real, kRung>>(sweep);
}

}  // namespace spikebench::cuda
