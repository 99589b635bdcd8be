// The part of the CUDA runtime that the back end uses, on the host. It reports no time.
#pragma once

#include <cstddef>
#include <functional>

#include "tests/cuda/shim/device_functions.h"

#define CUDART_VERSION 13000

enum cudaError_t : uint8_t {
  cudaSuccess,
  cudaErrorInvalidValue,
  cudaErrorMemoryAllocation,
  cudaErrorInsufficientDriver,
  cudaErrorNoDevice,
  cudaErrorInvalidDeviceFunction,
  cudaErrorNoKernelImageForDevice,
  cudaErrorUnsupportedPtxVersion,
  cudaErrorNotSupported,
  cudaErrorNotReady
};
enum cudaMemcpyKind : uint8_t { cudaMemcpyHostToDevice, cudaMemcpyDefault };
enum cudaDeviceAttr : uint8_t {
  cudaDevAttrClockRate,
  cudaDevAttrMemoryClockRate,
  cudaDevAttrMaxThreadsPerMultiProcessor
};
enum cudaChannelFormatKind : uint8_t { cudaChannelFormatKindSigned, cudaChannelFormatKindFloat };
enum cudaResourceType : uint8_t { cudaResourceTypeArray, cudaResourceTypeLinear };
enum cudaTextureAddressMode : uint8_t { cudaAddressModeWrap, cudaAddressModeClamp };
enum cudaTextureFilterMode : uint8_t { cudaFilterModePoint, cudaFilterModeLinear };
enum cudaTextureReadMode : uint8_t { cudaReadModeElementType };
enum cudaStreamCaptureMode : uint8_t { cudaStreamCaptureModeThreadLocal };
inline constexpr unsigned cudaStreamNonBlocking = 1;
inline constexpr unsigned cudaEventDefault = 0;
inline constexpr unsigned cudaEventDisableTiming = 2;

using cudaStream_t = struct ShimStream*;
using cudaEvent_t = struct ShimEvent*;
using cudaGraph_t = struct ShimGraph*;
using cudaGraphExec_t = struct ShimGraph*;
using cudaArray_t = struct ShimArray*;

struct cudaDeviceProp {
  const char* name;
  int major, minor, l2CacheSize, multiProcessorCount, pciDomainID, pciBusID, pciDeviceID;
  size_t totalGlobalMem;
};
struct cudaFuncAttributes {
  int maxThreadsPerBlock, numRegs;
};
enum cudaLaunchAttributeID : uint8_t { cudaLaunchAttributeCooperative };
struct cudaLaunchAttribute {
  cudaLaunchAttributeID id;
  struct {
    int cooperative;
  } val;
};
struct cudaLaunchConfig_t {
  dim3 gridDim, blockDim;
  size_t dynamicSmemBytes;
  cudaStream_t stream;
  cudaLaunchAttribute* attrs;
  unsigned numAttrs;
};
struct cudaChannelFormatDesc {
  size_t bytes;
};
struct cudaResourceDesc {
  cudaResourceType resType;
  struct {
    struct {
      cudaArray_t array;
    } array;
    struct {
      void* devPtr;
      cudaChannelFormatDesc desc;
      size_t sizeInBytes;
    } linear;
  } res;
};
struct cudaTextureDesc {
  cudaTextureAddressMode addressMode[3];
  cudaTextureFilterMode filterMode;
  cudaTextureReadMode readMode;
};

namespace shim {

// Tests edit this to play a broken or a small GPU.
struct Gpu {
  int driver = CUDART_VERSION;
  int count = 1;
  int capability = 90;
  size_t memory_bytes = size_t{1} << 30;
  cudaError_t load_status = cudaSuccess;
  int multiprocessors = 2;  // Each holds one block at a time.
  int l2_bytes = 4096;
  size_t launches = 0;
  size_t blocks_of_last_launch = 0;
  size_t bytes_copied = 0;
};
Gpu& TheGpu();

cudaError_t Launch(const cudaLaunchConfig_t& config, const std::function<void()>& thread);

}  // namespace shim

const char* cudaGetErrorString(cudaError_t status);
cudaError_t cudaGetLastError();
cudaError_t cudaDriverGetVersion(int* version);
cudaError_t cudaGetDeviceCount(int* count);
cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device);
cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device);

cudaError_t cudaMemGetInfo(size_t* free, size_t* total);
cudaError_t cudaMalloc(void** memory, size_t bytes);
cudaError_t cudaMallocManaged(void** memory, size_t bytes);
cudaError_t cudaFree(void* memory);
cudaError_t cudaMallocHost(void** memory, size_t bytes);
cudaError_t cudaFreeHost(void* memory);
cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream);
cudaError_t cudaMemsetAsync(void* memory, int value, size_t bytes, cudaStream_t stream);

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags);
cudaError_t cudaStreamDestroy(cudaStream_t stream);
cudaError_t cudaStreamSynchronize(cudaStream_t stream);
cudaError_t cudaStreamQuery(cudaStream_t stream);
cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags);
cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags);
cudaError_t cudaEventDestroy(cudaEvent_t event);
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream);
cudaError_t cudaEventSynchronize(cudaEvent_t event);
cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t stop);

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode);
cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph);
cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* instance, cudaGraph_t graph,
                                          unsigned flags);
cudaError_t cudaGraphLaunch(cudaGraphExec_t graph, cudaStream_t stream);
cudaError_t cudaGraphDestroy(cudaGraph_t graph);
cudaError_t cudaGraphExecDestroy(cudaGraphExec_t graph);

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w, cudaChannelFormatKind kind);
cudaError_t cudaMallocArray(cudaArray_t* array, const cudaChannelFormatDesc* format, size_t width,
                            size_t height, unsigned flags);
cudaError_t cudaFreeArray(cudaArray_t array);
cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t array, size_t x, size_t y, const void* from,
                                     size_t pitch, size_t row_bytes, size_t height,
                                     cudaMemcpyKind kind, cudaStream_t stream);
cudaError_t cudaCreateTextureObject(cudaTextureObject_t* texture, const cudaResourceDesc* resource,
                                    const cudaTextureDesc* sampling, const void* view);
cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture);

inline cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* /*function*/) {
  *attributes = {.maxThreadsPerBlock = 1024, .numRegs = 0};
  return shim::TheGpu().load_status;
}

template <class Function>
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, Function /*function*/,
                                                          int /*block*/, size_t /*shared_bytes*/) {
  *blocks = 1;
  return cudaSuccess;
}

template <class Parameter, class Argument>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t* config, void (*function)(Parameter),
                               const Argument& argument) {
  return shim::Launch(*config, [function, argument] { function(argument); });
}
