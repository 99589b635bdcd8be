#pragma once

#include <vector>

#include "cuda/device.h"
#include "kernels/record.h"

namespace spikebench {

// Defined once for each model's text, like those in kernels/ladders.h.
template <class Text>
std::vector<KernelRecord> CudaLadder(const Model& model, const cuda::Device& device);

}  // namespace spikebench
