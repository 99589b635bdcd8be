// The primitives that model text is written in, for float and double. simd/vector.inc and
// kernels/counted.h give the same ones for vectors and for counting.
#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <numbers>
#include <type_traits>
#include <utility>

#if defined(__CUDACC__)
#define SPIKEBENCH_INLINE __host__ __device__ __forceinline__
#elif defined(SPIKEBENCH_SANITIZED)
#define SPIKEBENCH_INLINE inline  // Instrumenting every inlined copy takes many minutes.
#define SPIKEBENCH_FLATTEN
#else
#define SPIKEBENCH_INLINE inline __attribute__((always_inline))
#define SPIKEBENCH_FLATTEN __attribute__((flatten))
#endif

#if defined(__CUDACC__)
#define SPIKEBENCH_UNROLL _Pragma("unroll")
#else
#define SPIKEBENCH_UNROLL _Pragma("GCC unroll 8")
#endif

namespace spikebench {

// What a model may write in `Real(...)`.
template <class Value>
concept PlainNumber = std::is_arithmetic_v<Value>;

// The float or double that a number type is made of.
template <class Real>
struct LaneOf {
  using Type = typename Real::Lane;
};
template <std::floating_point Real>
struct LaneOf<Real> {
  using Type = Real;
};
template <class Real>
inline constexpr bool kIsFloat32 = std::is_same_v<typename LaneOf<Real>::Type, float>;

// Adding this rounds to a whole number, and leaves that number in the low bits.
template <class Real>
inline constexpr double kRounder = kIsFloat32<Real> ? 0x1.8p23 : 0x1.8p52;

constexpr double Power(double base, int exponent) {
  return exponent == 0 ? 1 : base * Power(base, exponent - 1);
}

SPIKEBENCH_INLINE bool Both(bool a, bool b) { return a && b; }

template <std::floating_point Real>
SPIKEBENCH_INLINE Real Select(bool condition, Real yes, Real no) {
  return condition ? yes : no;
}

template <std::floating_point Real>
SPIKEBENCH_INLINE Real AddWhere(bool condition, Real x, Real more) {
  return condition ? x + more : x;
}

template <std::floating_point Real>
SPIKEBENCH_INLINE Real Abs(Real x) {
  return std::abs(x);
}

template <std::floating_point Real>
SPIKEBENCH_INLINE Real Exp(Real x) {
  return std::exp(x);
}

// NaN gives `low`, so that a table index is safe whatever the state.
template <std::floating_point Real>
SPIKEBENCH_INLINE Real Clamp(Real x, Real low, Real high) {
  const Real raised = x > low ? x : low;
  return raised < high ? raised : high;
}

// For a `high` above 0, and a `low` or an x that is too. NaN gives one of the two.
template <std::floating_point Real>
SPIKEBENCH_INLINE Real ClampPositive(Real x, Real low, Real high) {
  return std::fmin(std::fmax(x, low), high);
}

template <std::floating_point Real>
SPIKEBENCH_INLINE Real Floor(Real x) {
  return std::floor(x);
}

// `index` holds a whole number.
template <std::floating_point Real>
SPIKEBENCH_INLINE Real Lookup(const Real* table, Real index) {
  return table[static_cast<int>(index)];
}

}  // namespace spikebench
