#include "cuda/device.h"

#include <fmt/format.h>

#include "cuda/monitor.h"
#include "cuda/resources.h"
#include "support/error.h"

namespace spikebench::cuda {
namespace {

std::string ReleaseName(int version) {
  return fmt::format("{}.{}", version / 1000, version % 1000 / 10);
}

int Attribute(cudaDeviceAttr attribute) {
  int value = 0;
  Check(cudaDeviceGetAttribute(&value, attribute, 0), "describe the GPU");
  return value;
}

Device Describe() {
  int driver = 0;
  Check(cudaDriverGetVersion(&driver), "ask for the driver's version");
  if (driver == 0) throw UserError("no NVIDIA driver is installed");
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaErrorInsufficientDriver) {
    throw UserError(fmt::format("the NVIDIA driver is for CUDA {}, and this build needs CUDA {}",
                                ReleaseName(driver), ReleaseName(CUDART_VERSION)));
  }
  if (status == cudaErrorNoDevice || (status == cudaSuccess && count == 0)) {
    throw UserError("the NVIDIA driver finds no GPU, or CUDA_VISIBLE_DEVICES hides it");
  }
  Check(status, "start the NVIDIA driver");

  cudaDeviceProp gpu{};
  Check(cudaGetDeviceProperties(&gpu, 0), "describe the GPU");
  const std::string name = static_cast<const char*>(gpu.name);
  if (10 * gpu.major + gpu.minor < SPIKEBENCH_OLDEST_GPU) {
    throw UserError(fmt::format(
        "the {} is too old for this build: it has compute capability {}.{}, and {}.{} is needed",
        name, gpu.major, gpu.minor, SPIKEBENCH_OLDEST_GPU / 10, SPIKEBENCH_OLDEST_GPU % 10));
  }
  Device device{.memory_bytes = static_cast<double>(gpu.totalGlobalMem),
                .l2_bytes = static_cast<size_t>(gpu.l2CacheSize),
                .multiprocessors = gpu.multiProcessorCount,
                .pci_address = fmt::format("{:08x}:{:02x}:{:02x}.0", gpu.pciDomainID, gpu.pciBusID,
                                           gpu.pciDeviceID)};
  const Monitor monitor(device.pci_address);
  device.context = {
      {"device_cuda", name},
      {"cuda_capability", fmt::format("{}.{}", gpu.major, gpu.minor)},
      {"cuda_driver", fmt::format("{} for CUDA {}", monitor.DriverVersion(), ReleaseName(driver))},
      {"cuda_runtime", ReleaseName(CUDART_VERSION)},
      {"cuda_clocks", fmt::format("{} MHz, memory {} MHz", Attribute(cudaDevAttrClockRate) / 1000,
                                  Attribute(cudaDevAttrMemoryClockRate) / 1000)},
      {"cuda_throttling",
       monitor.IsThrottled().has_value() ? "watched" : "not watched: NVML does not answer"}};
  return device;
}

}  // namespace

Device ProbeDevice() {
  try {
    return Describe();
  } catch (const UserError& error) {
    return {.unavailable = error.what()};
  }
}

}  // namespace spikebench::cuda
