// Follows "Texture Fetching" in the CUDA C++ Programming Guide.
#include <cuda_runtime.h>

#include <algorithm>
#include <cstdlib>
#include <vector>

struct ShimArray {
  size_t width;
  size_t height;
  std::vector<float> texels;
};

namespace {

struct TextureObject {
  cudaResourceDesc resource;
  cudaTextureDesc sampling;
};

const TextureObject& Find(cudaTextureObject_t texture) {
  return *std::bit_cast<const TextureObject*>(texture);
}

struct Between {
  size_t below;
  size_t above;
  float weight;
};

// A texel's value stands half a texel in, and the weight has 8 fractional bits.
Between Locate(float coordinate, size_t size) {
  const auto last = static_cast<float>(size - 1);
  const float position = std::isnan(coordinate) ? 0 : std::clamp(coordinate - 0.5F, 0.0F, last);
  const auto below = static_cast<size_t>(position);
  return {below, std::min(below + 1, size - 1),
          std::round((position - static_cast<float>(below)) * 256) / 256};
}

}  // namespace

const void* shim::Texel(cudaTextureObject_t texture, int index, size_t bytes) {
  const auto& linear = Find(texture).resource.res.linear;
  const size_t offset = static_cast<size_t>(index) * bytes;
  if (bytes != linear.desc.bytes || offset >= linear.sizeInBytes) std::abort();
  return static_cast<const char*>(linear.devPtr) + offset;
}

float shim::Filter(cudaTextureObject_t texture, float x, float y) {
  const ShimArray& array = *Find(texture).resource.res.array.array;
  const Between column = Locate(x, array.width);
  const Between row = Locate(y, array.height);
  const auto along = [&](size_t line) {
    return (1 - column.weight) * array.texels[line * array.width + column.below] +
           column.weight * array.texels[line * array.width + column.above];
  };
  return (1 - row.weight) * along(row.below) + row.weight * along(row.above);
}

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w,
                                            cudaChannelFormatKind /*kind*/) {
  return {static_cast<size_t>(x + y + z + w) / 8};
}

cudaError_t cudaMallocArray(cudaArray_t* array, const cudaChannelFormatDesc* format, size_t width,
                            size_t height, unsigned /*flags*/) {
  if (format->bytes != sizeof(float)) return cudaErrorNotSupported;
  *array = new ShimArray{width, height, std::vector<float>(width * height)};
  return cudaSuccess;
}

cudaError_t cudaFreeArray(cudaArray_t array) {
  delete array;
  return cudaSuccess;
}

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t array, size_t x, size_t y, const void* from,
                                     size_t pitch, size_t row_bytes, size_t height,
                                     cudaMemcpyKind kind, cudaStream_t stream) {
  if (x != 0 || y != 0 || pitch != row_bytes || row_bytes != array->width * sizeof(float)) {
    return cudaErrorNotSupported;
  }
  return cudaMemcpyAsync(array->texels.data(), from, row_bytes * height, kind, stream);
}

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* texture, const cudaResourceDesc* resource,
                                    const cudaTextureDesc* sampling, const void* /*view*/) {
  const bool usable = resource->resType == cudaResourceTypeLinear
                          ? std::bit_cast<uintptr_t>(resource->res.linear.devPtr) % 512 == 0
                          : sampling->filterMode == cudaFilterModeLinear &&
                                sampling->addressMode[0] == cudaAddressModeClamp;
  if (!usable) return cudaErrorInvalidValue;
  *texture = std::bit_cast<cudaTextureObject_t>(new TextureObject{*resource, *sampling});
  return cudaSuccess;
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture) {
  delete &Find(texture);
  return cudaSuccess;
}
