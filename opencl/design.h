// What a rung of the opencl ladder is made of.
#pragma once

#include <string>

#include "kernels/work.h"

namespace spikebench::opencl {

// The way that rate tables, or in a model without rates the inputs, reach a work-item.
enum class Route : uint8_t { kGlobal, kLocal, kImage };

struct Design {
  // What the ladder is written for.
  Precision precision = Precision::kFloat32;
  bool has_rates = false;
  bool has_fast_math = false;
  size_t best_lanes = 8;

  bool array_of_structs = true;
  RateMethod rates = RateMethod::kExact;
  Route route = Route::kGlobal;
  size_t unroll = 1;
  size_t lanes = 1;  // From 8 on, a work-item owns whole bytes of spikes and needs no atomics.
  bool fused = false;
  bool shared_memory = false;
};

// The statements of one step of a model, in OpenCL C.
using StepWriter = std::string (*)(const Design&);

// Defined once for each model's text.
template <class Text>
std::string WriteStep(const Design& design);

}  // namespace spikebench::opencl
