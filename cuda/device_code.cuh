// What all device code shares.
#pragma once

#include "cuda/resources.h"
#include "kernels/number.h"

#if defined(__CUDACC__)
#define SPIKEBENCH_DO_NOT_UNROLL _Pragma("unroll 1")
#else
#define SPIKEBENCH_DO_NOT_UNROLL
#endif

namespace spikebench::cuda {

// Each launch sets the size of this array.
extern __shared__ float4 shared_memory[];

inline constexpr unsigned kWholeWarp = 0xffffffff;

}  // namespace spikebench::cuda
