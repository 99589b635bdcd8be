#include <cuda_runtime.h>

#include <cstdlib>
#include <cstring>

shim::Gpu& shim::TheGpu() {
  static Gpu gpu;
  return gpu;
}

const char* cudaGetErrorString(cudaError_t /*status*/) { return "an emulated error"; }

cudaError_t cudaGetLastError() { return cudaSuccess; }

cudaError_t cudaDriverGetVersion(int* version) {
  *version = shim::TheGpu().driver;
  return cudaSuccess;
}

// Like the real one, it leaves the count unwritten on an error.
cudaError_t cudaGetDeviceCount(int* count) {
  if (shim::TheGpu().driver < CUDART_VERSION) return cudaErrorInsufficientDriver;
  if (shim::TheGpu().count == 0) return cudaErrorNoDevice;
  *count = shim::TheGpu().count;
  return cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int /*device*/) {
  *properties = {.name = "emulated GPU",
                 .major = shim::TheGpu().capability / 10,
                 .minor = shim::TheGpu().capability % 10,
                 .l2CacheSize = shim::TheGpu().l2_bytes,
                 .multiProcessorCount = shim::TheGpu().multiprocessors,
                 .totalGlobalMem = shim::TheGpu().memory_bytes};
  return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int /*device*/) {
  *value = attribute == cudaDevAttrMaxThreadsPerMultiProcessor ? 2048 : 0;
  return cudaSuccess;
}

cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
  *free = *total = shim::TheGpu().memory_bytes;
  return cudaSuccess;
}

// Exactly the size asked for, so that AddressSanitizer sees an overrun, and filled with NaN.
cudaError_t cudaMalloc(void** memory, size_t bytes) {
  if (bytes > shim::TheGpu().memory_bytes || posix_memalign(memory, 512, bytes) != 0) {
    return cudaErrorMemoryAllocation;
  }
  std::memset(*memory, 0xff, bytes);
  return cudaSuccess;
}

cudaError_t cudaMallocManaged(void** memory, size_t bytes) { return cudaMalloc(memory, bytes); }

cudaError_t cudaFree(void* memory) {
  std::free(memory);
  return cudaSuccess;
}

cudaError_t cudaMallocHost(void** memory, size_t bytes) { return cudaMalloc(memory, bytes); }

cudaError_t cudaFreeHost(void* memory) { return cudaFree(memory); }
