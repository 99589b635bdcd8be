// CUDA kernels' machine code (SASS), read from a program with NVIDIA's cuobjdump. It needs no GPU.
#pragma once

#include <map>
#include <span>

#include "kernels/record.h"
#include "support/files.h"

namespace spikebench {

struct SassCounts {
  double instructions = 0;  // Of the hot loop, for one update of one neuron.
  double registers = 0;
  double spills = 0;  // The instructions that store to a thread's local memory, or load from it.
  double shared_bytes = 0;
  std::vector<std::string> hot_loop{};
};

struct Sass {
  std::string toolchain;  // As in "nvcc 13.0.88, sm_90".
  std::map<std::string, SassCounts> kernels{};
};

// Empty if cuobjdump is there.
std::string WhyCannotReadSass();

// Of the newest architecture that the program has machine code for. There must be a kernel, and
// each must have a `device_function`. Throws UserError.
Sass ReadSass(const Path& program, std::span<const KernelRecord* const> kernels);

}  // namespace spikebench
