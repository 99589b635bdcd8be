// CUDA kernels' machine code (SASS), read from a program with NVIDIA's cuobjdump. It needs no GPU.
#pragma once

#include <map>
#include <span>

#include "kernels/record.h"
#include "tool/results/counts_file.h"

namespace spikebench {

struct Sass {
  // Each kernel's instructions are those of its hot loop, for one update of one neuron. Its spills
  // are the instructions that store to a thread's local memory, or load from it.
  Counts counts;  // Its toolchain is as in "nvcc 13.0.88, sm_90".
  std::map<std::string, std::vector<std::string>> hot_loops{};
};

// Of the newest architecture that the program has machine code for. There must be a kernel, and
// each must have a `device_function`. Throws UserError, which is CannotRunHere without cuobjdump.
Sass ReadSass(const Path& program, std::span<const KernelRecord* const> kernels);

}  // namespace spikebench
