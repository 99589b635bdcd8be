// The host side that all CUDA kernels share. They differ in their device function and its launch.
#pragma once

#include "cuda/designs.h"
#include "cuda/device.h"
#include "cuda/resources.h"
#include "kernels/workloads/recognition/network_kernel.h"

namespace spikebench::cuda {

inline constexpr unsigned kLargestBlock = 1024;

// A tile is a block's neurons. The arrays are padded with valid neurons to whole tiles, so no
// thread leaves early, and every ballot and barrier is met by all.
template <class Real>
struct DeviceSweep {
  Real* values;
  size_t field_stride;
  const Real* currents;
  unsigned tiles;
  int steps;
  uint32_t* spikes;
  size_t words_per_step;
  const Real* table;
  cudaTextureObject_t texture;
  std::array<Real, kMaxConstants> constants;
};

// Where a kernel keeps its data on the device, for the deliveries.
struct DeviceView {
  cudaStream_t stream;
  const void* spikes;
  size_t row_bytes;
  double* float64_currents = nullptr;
};

class ResidentKernel : public NetworkKernel {
 public:
  virtual DeviceView View() = 0;
};

template <class Real>
struct DeviceDesign : Design {
  void (*function)(DeviceSweep<Real>) = nullptr;
  std::string symbol{};  // The part of its demangled name that tells it from the others.
  std::string compiler{};
};

template <class Real>
KernelRecord MakeDeviceRecord(const Model& model, const Device& device, const RungLabel& rung,
                              const DeviceDesign<Real>& design);

}  // namespace spikebench::cuda
