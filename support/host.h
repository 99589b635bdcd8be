#pragma once

#include <string>
#include <vector>

namespace spikebench {

std::string CpuModel();

// The cores that this process may be scheduled on.
std::vector<int> AllowedCores();

// `cores`, or fewer if a container's CPU quota cannot keep that many busy.
int WithinCpuQuota(int cores);

// The size of the cache that is farthest from a core; 0 if the system does not say.
double LastCacheBytes();

// What can be allocated without swapping or meeting a container's or a shell's limit.
double AvailableMemoryBytes();

}  // namespace spikebench
