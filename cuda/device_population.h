#pragma once

#include "cuda/resources.h"
#include "kernels/kernel.h"
#include "kernels/staged_neurons.h"
#include "kernels/workloads/recognition/network_kernel.h"

namespace spikebench::cuda {

// Neurons in device memory. Every call has finished its copies when it returns.
template <class Real>
class DevicePopulation {
 public:
  DevicePopulation(const Model& model, size_t neurons, bool array_of_structs, const Units& units,
                   cudaStream_t stream);

  [[nodiscard]] StagedNeurons<Real> Neurons() const;
  void Restart(const Stimulus& stimulus);

  // Whether the state of the first `neurons` is finite. Only the answer comes to the host.
  bool IsFinite(size_t neurons);

  [[nodiscard]] Real* Field(size_t field) const {
    return static_cast<Real*>(memory_.get()) + layout_.Index(0, field);
  }

 private:
  Layout layout_;
  size_t neurons_;
  cudaStream_t stream_;
  DeviceMemory memory_;
  DeviceMemory on_;  // A stimulus's bits, from the first restart that has any on.
  DeviceMemory faults_ = AllocateOnDevice(sizeof(unsigned));
};

}  // namespace spikebench::cuda
