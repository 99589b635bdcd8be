// Compiled with the vectoriser on, and without -ffast-math: NaN must stay NaN.
#include <cmath>

#ifdef SPIKEBENCH_HAVE_LIBMVEC
// glibc declares its vector exp only under -ffast-math.
// NOLINTBEGIN(readability-redundant-declaration,readability-identifier-naming)
extern "C" __attribute__((simd("notinbranch"))) float expf(float) noexcept;
extern "C" __attribute__((simd("notinbranch"))) double exp(double) noexcept;
// NOLINTEND(readability-redundant-declaration,readability-identifier-naming)
#endif

#include "kernels/scalar/sweep.h"

namespace spikebench {
namespace {

// A compiler vectorises a sum of masked constants, but not a shift by the loop counter.
template <class Bits>
constexpr auto kBitOfLane = [] {
  std::array<Bits, 8 * sizeof(Bits)> bits{};
  for (size_t lane = 0; lane < bits.size(); ++lane) bits[lane] = Bits{1} << lane;
  return bits;
}();

template <class Text, class Real>
SPIKEBENCH_INLINE void VectorisableSweep(const Sweep<Real>& shared, int steps) {
  using Bits = std::conditional_t<kIsFloat32<Real>, uint32_t, uint64_t>;
  constexpr size_t kGroup = kBitOfLane<Bits>.size();
  const Sweep<Real> sweep = shared;
  const auto k = UnpackConstants<Text, Real>(sweep.constants);
  for (size_t step = 0; step < static_cast<size_t>(steps); ++step) {
    uint64_t* words = sweep.spikes + step * sweep.words_per_step;
    for (size_t first = 0; first < sweep.neurons; first += kNeuronsPerWord) {
      uint64_t word = 0;
      for (size_t group = 0; group < kNeuronsPerWord; group += kGroup) {
        Real* values = sweep.values + first + group;
        Bits bits = 0;
#ifdef __clang__
#pragma clang loop vectorize(assume_safety)
#else
#pragma GCC ivdep
#endif
        for (size_t i = 0; i < kGroup; ++i) {
          const bool fired = StepNeuron<Text, false>(k, values, sweep.field_stride, i);
          bits |= kBitOfLane<Bits>[i] & (Bits{0} - static_cast<Bits>(fired));
        }
        word |= uint64_t{bits} << group;
      }
      words[first / kNeuronsPerWord] = word;
    }
  }
}

template <class Text, class Real>
void AutovecBaseline(const Sweep<Real>& sweep, int steps) {
  VectorisableSweep<Text>(sweep, steps);
}

#ifdef __x86_64__
template <class Text, class Real>
__attribute__((target("avx2,fma"))) void AutovecAvx2(const Sweep<Real>& sweep, int steps) {
  VectorisableSweep<Text>(sweep, steps);
}

template <class Text, class Real>
__attribute__((target("avx512f,avx512dq,avx512vl,fma"))) void AutovecAvx512(
    const Sweep<Real>& sweep, int steps) {
  VectorisableSweep<Text>(sweep, steps);
}
#endif

}  // namespace

template <class Text, class Real>
SweepFunction<Real> AutovecSweep() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl")) {
    return &AutovecAvx512<Text, Real>;
  }
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    return &AutovecAvx2<Text, Real>;
  }
#endif
  return &AutovecBaseline<Text, Real>;
}

template SweepFunction<float> AutovecSweep<SPIKEBENCH_MODEL, float>();
template SweepFunction<double> AutovecSweep<SPIKEBENCH_MODEL, double>();

}  // namespace spikebench
