#include "cuda/device_population.h"

#include "cuda/device_code.cuh"

namespace spikebench::cuda {
namespace {

constexpr unsigned kPopulationBlock = 256;

template <class Real>
struct DeviceRestart {
  Real* values;
  Layout layout;
  size_t neurons;
  size_t padded_neurons;
  const uint32_t* on;
  std::array<Real, kMaxVariables> state;
  Real off_current;
  Real on_current;
};

template <class Real>
__global__ void RestartNeurons(const DeviceRestart<Real> restart) {
  const size_t neuron = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (neuron >= restart.padded_neurons) return;
  const bool on =
      neuron < restart.neurons && ((restart.on[neuron / kWarp] >> (neuron % kWarp)) & 1) != 0;
  Real* values = restart.values + neuron * restart.layout.neuron_stride;
  SPIKEBENCH_UNROLL
  for (size_t field = 0; field < kMaxVariables; ++field) {
    if (field < restart.layout.variables) {
      values[field * restart.layout.field_stride] = restart.state[field];
    }
  }
  values[restart.layout.variables * restart.layout.field_stride] =
      on ? restart.on_current : restart.off_current;
}

template <class Real>
struct DeviceHealth {
  const Real* values;
  Layout layout;
  size_t neurons;
  unsigned* faults;
};

template <class Real>
__global__ void FindFaults(const DeviceHealth<Real> health) {
  const size_t neuron = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (neuron >= health.neurons) return;
  const Real* values = health.values + neuron * health.layout.neuron_stride;
  Real zero = 0;  // Infinity and NaN both make it NaN.
  for (size_t field = 0; field < health.layout.variables; ++field)
    zero += 0 * values[field * health.layout.field_stride];
  if (zero != 0) atomicOr(health.faults, 1U);
}

}  // namespace

template <class Real>
DevicePopulation<Real>::DevicePopulation(const Model& model, size_t neurons, bool array_of_structs,
                                         const Units& units, cudaStream_t stream)
    : layout_(array_of_structs ? Layout::ArrayOfStructs(model.variables.size())
                               : Layout::StructOfArrays(model.variables.size(), neurons, units)),
      neurons_(neurons),
      stream_(stream),
      memory_(AllocateOnDevice(neurons * (layout_.variables + 1) * sizeof(Real))) {
  Restart({.off = StartNeuron(model, model.lowest_current)});
}

template <class Real>
StagedNeurons<Real> DevicePopulation<Real>::Neurons() const {
  return {layout_, [this](CopyWay way, size_t index, std::span<Real> host) {
            Real* to = Field(0) + index;
            Real* from = host.data();
            if (way == CopyWay::kToHost) std::swap(to, from);
            CopyAsync(to, from, host.size_bytes(), stream_);
            Check(cudaStreamSynchronize(stream_), "copy neurons");
          }};
}

template <class Real>
void DevicePopulation<Real>::Restart(const Stimulus& stimulus) {
  if (stimulus.neurons > 0) {
    if (!on_) on_ = AllocateOnDevice(SpikeWords(neurons_) * sizeof(uint64_t));
    CopyAsync(on_.get(), stimulus.on.data(), SpikeWords(stimulus.neurons) * sizeof(uint64_t),
              stream_);
  }
  DeviceRestart<Real> restart{
      .values = Field(0),
      .layout = layout_,
      .neurons = stimulus.neurons,
      .padded_neurons = neurons_,
      .on = static_cast<const uint32_t*>(on_.get()),
      .off_current = layout_.Stored<Real>(layout_.variables, stimulus.off.current),
      .on_current = layout_.Stored<Real>(layout_.variables, stimulus.on_current)};
  for (size_t field = 0; field < layout_.variables; ++field)
    restart.state[field] = layout_.Stored<Real>(field, stimulus.off.state[field]);
  Launch(&RestartNeurons<Real>, {DivideRoundingUp(neurons_, kPopulationBlock), kPopulationBlock},
         stream_, restart);
  Check(cudaStreamSynchronize(stream_), "restart neurons");
}

template <class Real>
bool DevicePopulation<Real>::IsFinite(size_t neurons) {
  auto* faults = static_cast<unsigned*>(faults_.get());
  Check(cudaMemsetAsync(faults, 0, sizeof(unsigned), stream_), "check the neurons");
  Launch(&FindFaults<Real>, {DivideRoundingUp(neurons, kPopulationBlock), kPopulationBlock},
         stream_, DeviceHealth<Real>{Field(0), layout_, neurons, faults});
  unsigned found = 1;
  CopyAsync(&found, faults, sizeof found, stream_);
  Check(cudaStreamSynchronize(stream_), "check the neurons");
  return found == 0;
}

template class DevicePopulation<float>;
template class DevicePopulation<double>;

}  // namespace spikebench::cuda
