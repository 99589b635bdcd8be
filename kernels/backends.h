// What the rest of the project may know of each back end, whether or not it is part of this build.
// Code asks for a trait, and never compares a back end's name with a string.
#pragma once

#include <array>
#include <string_view>

#include "kernels/kernel.h"
#include "support/benchmark_id.h"

namespace spikebench {

struct Backend {
  std::string_view name;
  Timer timer = Timer::kCpu;
  int steps_per_iteration = kMaxStepsPerAdvance;  // Of the step workload.

  // The simplest efficient rung. It runs level 2 of a network, and the sweeps of ISA and block.
  std::string_view plain_rung{};

  bool is_reference = false;  // Plain C++, which a network never mixes with vector code.
  bool has_threads = false;
  bool over_ranks = false;  // It has no kernels, and runs those of other back ends.
  bool on_device = false;
  bool is_gpu = false;         // Small populations fit its cache, or leave most of it idle.
  bool starts_slowly = false;  // Each process spends most of a second on the driver.
  bool has_quick_network = false;

  std::string_view build_switch{};        // The CMake option that leaves it out.
  const char* device_variable = nullptr;  // The environment variable that chooses the device.
  std::string_view profiler{};            // One that works for this back end alone.
  std::string_view hidden_code{};         // Why its hot loop is not in the program.
};

inline constexpr Backend kScalar{
    .name = "scalar", .steps_per_iteration = 1, .plain_rung = "naive", .is_reference = true};

inline constexpr Backend kSimd{.name = "simd", .plain_rung = "vector", .has_quick_network = true};

inline constexpr Backend kOpenMp{.name = "openmp", .timer = Timer::kReal, .has_threads = true};

inline constexpr Backend kCuda{.name = "cuda",
                               .timer = Timer::kManual,
                               .plain_rung = "ballot",
                               .on_device = true,
                               .is_gpu = true,
                               .has_quick_network = true,
                               .build_switch = "SPIKEBENCH_CUDA",
                               .device_variable = "CUDA_VISIBLE_DEVICES",
                               .profiler = "ncu",
                               .hidden_code = "it runs on a GPU, and `--asm` shows its code"};

inline constexpr Backend kOpenCl{
    .name = "opencl",
    .timer = Timer::kManual,
    .plain_rung = "coalesced",
    .on_device = true,
    .starts_slowly = true,
    .build_switch = "SPIKEBENCH_OPENCL",
    .device_variable = "SPIKEBENCH_OPENCL_DEVICE",
    .hidden_code = "its driver compiles it: `spikebench source KERNEL` shows the text"};

inline constexpr Backend kMpi{
    .name = "mpi", .timer = Timer::kManual, .over_ranks = true, .build_switch = "SPIKEBENCH_MPI"};

inline constexpr std::array kBackends = {&kScalar, &kSimd, &kOpenMp, &kCuda, &kOpenCl, &kMpi};

// The processor itself, whose ceilings all of the CPU's back ends share.
inline constexpr Backend kProcessor{.name = "cpu", .timer = Timer::kReal};

// Any other name, such as that of a back end that no longer exists, gives kProcessor.
constexpr const Backend& BackendNamed(std::string_view name) {
  for (const Backend* backend : kBackends) {
    if (backend->name == name) return *backend;
  }
  return kProcessor;
}

}  // namespace spikebench
