#pragma once

#include <span>

#include "cuda/resources.h"
#include "kernels/layout.h"

namespace spikebench::cuda {

// Neurons in device memory. Every call has finished its copies when it returns.
template <class Real>
class DevicePopulation {
 public:
  DevicePopulation(const Model& model, size_t neurons, bool array_of_structs, cudaStream_t stream);

  void Write(size_t first, std::span<const Neuron> neurons);
  void Read(size_t first, std::span<Neuron> neurons);
  void SetCurrents(size_t first, std::span<const double> currents);

  [[nodiscard]] Real* Field(size_t field, size_t neuron = 0) const {
    return static_cast<Real*>(memory_.get()) + layout_.Index(neuron, field);
  }

 private:
  enum class Direction : uint8_t { kToDevice, kToHost };

  [[nodiscard]] Layout StagingLayout(size_t count) const;
  void Copy(Direction direction, size_t first, size_t count, Real* staged);

  Layout layout_;
  bool array_of_structs_;
  cudaStream_t stream_;
  DeviceMemory memory_;
};

}  // namespace spikebench::cuda
