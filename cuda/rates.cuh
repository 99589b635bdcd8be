// The sources of rates that only a GPU has.
#pragma once

#include <cuda_runtime.h>

#include "kernels/model_text.h"

namespace spikebench::cuda {

// The special-function unit, which needs no guards as the build flushes denormal numbers. A short
// series stays for small products, whose result is raised to high powers: the unit's error of 2 or
// more units in the last place would grow with them.
struct IntrinsicMath : PolynomialMath {
  static __device__ __forceinline__ float ExpOfProduct(float constant, float x) {
    return exp2f((constant * std::numbers::log2e_v<float>)*x);
  }
  static __device__ __forceinline__ float Exp2(float power) { return exp2f(power); }
  static __device__ __forceinline__ float Exp2OfBounded(float power) { return exp2f(power); }
  static __device__ __forceinline__ float Divide(float a, float b) { return __fdividef(a, b); }
};

// A pointer into a table, whose loads go through the read-only cache.
template <class Real>
struct ReadOnlyTable {
  const Real* values;

  __device__ __forceinline__ ReadOnlyTable operator+(size_t offset) const {
    return {values + offset};
  }
  friend __device__ __forceinline__ Real Lookup(ReadOnlyTable table, Real index) {
    return __ldg(table.values + static_cast<int>(index));
  }
};

// The texture unit clamps and interpolates, with 8 bits of fraction. A texel's value stands at its
// centre, hence the halves.
struct TextureRates {
  using Math = LibraryMath;

  cudaTextureObject_t texture;

  template <class Text>
  __device__ __forceinline__ std::array<float, Text::kRates> At(
      const ConstantsOf<Text, float>& /*k*/, float v) const {
    const float x =
        v * static_cast<float>(kTablePointsPerMv) + static_cast<float>(kTablePointOfZeroMv + 0.5);
    std::array<float, Text::kRates> rates{};
    SPIKEBENCH_UNROLL
    for (unsigned rate = 0; rate < Text::kRates; ++rate) {
      rates[rate] = tex2D<float>(texture, x, static_cast<float>(rate) + 0.5F);
    }
    return rates;
  }
};

}  // namespace spikebench::cuda
