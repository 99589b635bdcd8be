// What device code sees: keywords, thread indices and intrinsics.
#pragma once

#include <atomic>
#include <bit>
#include <cmath>
#include <concepts>
#include <cstdint>

#define __global__
#define __device__
#define __shared__
#define __forceinline__ inline
#define __launch_bounds__(threads)

struct dim3 {
  dim3(unsigned count = 1) : x(count) {}
  unsigned x;
};
struct alignas(16) float4 {
  float x, y, z, w;
};
struct alignas(16) double2 {
  double x, y;
};
struct int2 {
  int x, y;
};
using cudaTextureObject_t = uintptr_t;

namespace shim {

void MeetBlock();
void MeetGrid();
unsigned BallotInWarp(bool vote);
unsigned ShuffleInWarp(unsigned value, unsigned distance);

// The running fiber's thread index, block index, block size or grid size.
class Index {
 public:
  explicit constexpr Index(int which) : which_(which) {}
  operator unsigned() const;  // NOLINT(google-explicit-constructor)

 private:
  int which_;
};
struct Indices {
  Index x;
};

const void* Texel(cudaTextureObject_t texture, int index, size_t bytes);
float Filter(cudaTextureObject_t texture, float x, float y);

// The intrinsics are off by as many units in the last place as the CUDA guide allows them.
inline float Inexact(float x, float units = 2) { return x * (1 + units * 0x1p-23F); }

inline float InexactExp(float x) {
  return Inexact(std::exp(x), 2 + std::floor(std::min(std::abs(1.173F * x), 200.0F)));
}

}  // namespace shim

inline constexpr shim::Indices threadIdx{shim::Index(0)};
inline constexpr shim::Indices blockIdx{shim::Index(1)};
inline constexpr shim::Indices blockDim{shim::Index(2)};
inline constexpr shim::Indices gridDim{shim::Index(3)};

inline long long clock64() { return static_cast<long long>(__builtin_ia32_rdtsc()); }

inline void __threadfence_system() { asm volatile("mfence" : : : "memory"); }

inline void __syncthreads() { shim::MeetBlock(); }

inline unsigned __ballot_sync(unsigned /*whole_warp*/, int predicate) {
  return shim::BallotInWarp(predicate != 0);
}

inline unsigned __shfl_xor_sync(unsigned /*whole_warp*/, unsigned value, int distance) {
  return shim::ShuffleInWarp(value, static_cast<unsigned>(distance));
}

inline double __shfl_xor_sync(unsigned whole_warp, double value, int distance) {
  const auto bits = std::bit_cast<uint64_t>(value);
  const uint64_t low = __shfl_xor_sync(whole_warp, static_cast<unsigned>(bits), distance);
  const uint64_t high = __shfl_xor_sync(whole_warp, static_cast<unsigned>(bits >> 32), distance);
  return std::bit_cast<double>(high << 32 | low);
}

inline int __popc(unsigned bits) { return std::popcount(bits); }

template <std::floating_point Real>
Real atomicAdd(Real* total, Real value) {
  return std::atomic_ref(*total).fetch_add(value, std::memory_order_relaxed);
}

inline unsigned atomicAdd(unsigned* total, unsigned value) {
  return std::atomic_ref(*total).fetch_add(value, std::memory_order_relaxed);
}

inline unsigned atomicOr(unsigned* word, unsigned bits) {
  return std::atomic_ref(*word).fetch_or(bits, std::memory_order_relaxed);
}

template <class T>
T __ldg(const T* address) {
  return *address;
}

template <class T>
T __ldcg(const T* address) {
  return *address;
}

template <class T>
void __stwb(T* address, T value) {
  *address = value;
}

// glibc already declares a function of this name.
#define __expf(x) shim::InexactExp(x)

#define exp2f(x) shim::Inexact(std::exp2(x))

inline float __fdividef(float a, float b) { return shim::Inexact(a / b); }

inline double __hiloint2double(int high, int low) { return std::bit_cast<double>(int2{low, high}); }

template <class T>
T tex1Dfetch(cudaTextureObject_t texture, int index) {
  return *static_cast<const T*>(shim::Texel(texture, index, sizeof(T)));
}

template <class T>
T tex2D(cudaTextureObject_t texture, float x, float y) {
  return shim::Filter(texture, x, y);
}
