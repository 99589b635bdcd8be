// The GPU that CUDA_VISIBLE_DEVICES puts first. This header needs no CUDA toolkit.
#pragma once

#include <map>
#include <string>

namespace spikebench::cuda {

struct Device {
  std::string unavailable{};  // Why kernels cannot run on it; empty if they can.
  double memory_bytes = 0;
  size_t l2_bytes = 0;
  int multiprocessors = 0;
  std::string pci_address{};
  std::map<std::string, std::string> context{};
};

// Makes no CUDA context, so it takes nothing from a process that is being measured.
Device ProbeDevice();

}  // namespace spikebench::cuda
