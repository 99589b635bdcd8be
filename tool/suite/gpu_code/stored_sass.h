// The counts of CUDA kernels' machine code in a folder of baselines. docs/cuda.md shows the file.
#pragma once

#include "tool/measure/candidate.h"

#include "kernels/record.h"

namespace spikebench {

// `picks` says whether a kernel of that name is selected, which may be one that no longer exists.
// Returns nothing if no CUDA kernel is.
std::optional<GpuCode> GpuCodeOf(const Path& program, std::span<const KernelRecord> kernels,
                                 std::function<bool(const std::string&)> picks);

}  // namespace spikebench
