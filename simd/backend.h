// What the simd back end gives the catalogue, besides the ladder in kernels/ladders.h.
#pragma once

#include "kernels/workloads/ceilings/ceiling.h"
#include "kernels/workloads/recognition/spike_delivery.h"

namespace spikebench {

// The quickest way to add weights that lie by source. An empty `isa` selects the machine's best.
AddWeights BestAddWeights(const std::string& isa);

std::vector<DeliveryRecord> SimdDeliveries();

// Measure peak FLOP/s, divisions, exponentials, table lookups and the barrier.
std::vector<BenchmarkCase> CpuArithmeticCeilings();

// Measure bandwidth by mix and size, latency, and how well several streams hide that latency.
std::vector<BenchmarkCase> CpuMemoryCeilings();

// The two ceilings that bound a kernel with this tally: the peak for its vectors and threads, and a
// bare sweep over as much data with the same share of writes. It goes back and forth if the kernel
// does.
std::unique_ptr<Trial> MakeComputeRoof(const Tally& kernel, Precision precision,
                                       const std::string& isa);
std::unique_ptr<Trial> MakeMemoryRoof(const Tally& kernel, bool reverses_sweep);

}  // namespace spikebench
