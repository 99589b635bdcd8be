// What the machine code of CUDA rungs says of them, with or without a GPU.
#pragma once

#include "tool/explain/machine_ceilings.h"
#include "tool/results/json.h"
#include "tool/suite/gpu_code/sass.h"

namespace spikebench {

struct SassProfile {
  struct Row {
    const KernelRecord* kernel;
    InstructionCount count;
    std::vector<std::string> hot_loop;
    // Updates in a second that the card cannot exceed; 0 where its ceilings do not tell.
    double instruction_bound = 0;
    double memory_bound = 0;
  };

  std::string toolchain;
  std::string card;
  std::vector<Row> rows{};
};

// Throws UserError if the code cannot be read, or the ceilings are of no GPU.
SassProfile ProfileSass(const Path& program, std::span<const KernelRecord* const> kernels,
                        const Ceilings& card);

std::string RenderSassProfile(const SassProfile& profile);
Json SassProfileAsJson(const SassProfile& profile);

}  // namespace spikebench
