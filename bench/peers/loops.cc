// Plain loops for `g++ -O3 -march=native -ffast-math`. REAL and MODEL come from the command line.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>

#ifdef SPIKEBENCH_MODEL
#include "bench/peers/reduced_step.h"
#endif

namespace {

using Real = REAL;
constexpr Real operator""_r(long double x) { return static_cast<Real>(x); }

// A model with two variables leaves the last two alone.
[[maybe_unused]] inline bool izhikevich(Real& v, Real& u, Real& /*unused*/, Real& /*unused*/,
                                        Real i) {
  const Real next = v + 0.25_r * ((0.04_r * v + 5) * v + 140 - u + i);
  const Real recovered = u + 0.005_r * (0.2_r * next - u);
  const bool fired = next > 30;
  v = fired ? -65 : next;
  u = fired ? recovered + 8 : recovered;
  return fired;
}

[[maybe_unused]] inline bool wilson(Real& voltage, Real& r, Real& t, Real& h, Real i) {
  const Real v = voltage;
  const Real next = v + 0.01_r * (i - ((33.8_r * v + 47.6_r) * v + 17.8_r) * (v - 0.5_r) -
                                  (26 * r + 5 * h) * (v + 0.95_r) - 0.1_r * t * (v - 1.2_r));
  r += 0.01_r / 4.2_r * ((3.2_r * v + 3.7_r) * v + 1.24_r - r);
  h += 0.01_r / 45 * (3 * t - h);
  t += 0.01_r / 14 * (8 * (v + 0.725_r) * (v + 0.725_r) - t);
  voltage = next;
  return (v <= -0.25_r) & (next > -0.25_r);
}

[[maybe_unused]] inline bool morris_lecar(Real& voltage, Real& w, Real& /*unused*/,
                                          Real& /*unused*/, Real i) {
  const Real v = voltage;
  const Real m = 1 / (1 + std::exp(-(v + 1.2_r) / 9));
  const Real y = std::exp((v - 2) / 60);
  const Real next = v + 0.0025_r * (i - 4.4_r * m * (v - 120) - 8 * w * (v + 84) - 2 * (v + 60));
  w += 0.001_r * (1 / (1 + std::exp(-(v - 2) / 15)) - w) * (y + 1 / y);
  voltage = next;
  return (v <= 0) & (next > 0);
}

inline Real Exprelr(Real x) {
  const Real quotient = x / (std::exp(x) - 1);
  return std::abs(x) < 1e-3_r ? 1 - x / 2 : quotient;
}

[[maybe_unused]] inline bool hodgkin_huxley(Real& voltage, Real& m, Real& h, Real& n, Real i) {
  const Real v = voltage;
  const Real next = v + 0.01_r * (i - 120 * m * m * m * h * (v - 50) -
                                  36 * n * n * n * n * (v + 77) - 0.3_r * (v + 54.387_r));
  m += 0.01_r * (Exprelr(-(v + 40) / 10) * (1 - m) - 4 * std::exp(-(v + 65) / 18) * m);
  h += 0.01_r * (0.07_r * std::exp(-(v + 65) / 20) * (1 - h) - h / (1 + std::exp(-(v + 35) / 10)));
  n +=
      0.01_r * (0.1_r * Exprelr(-(v + 55) / 10) * (1 - n) - 0.125_r * std::exp(-(v + 65) / 80) * n);
  voltage = next;
  return (v <= 0) & (next > 0);
}

[[maybe_unused]] inline bool adex(Real& v, Real& w, Real& /*unused*/, Real& /*unused*/, Real i) {
  const Real next = v + 0.1_r / 281 * (i - w - 30 * (v + 70.6_r) + 60 * std::exp((v + 50.4_r) / 2));
  const Real adapted = w + 0.1_r / 144 * (4 * (v + 70.6_r) - w);
  const bool fired = next > -40.4_r;
  v = fired ? -70.6_r : next;
  w = fired ? adapted + 80.5_r : adapted;
  return fired;
}

void Sweep(Real* __restrict a, Real* __restrict b, Real* __restrict c, Real* __restrict d,
           const Real* __restrict current, uint8_t* __restrict spikes, long begin, long end) {
#ifdef SPIKEBENCH_MODEL
  const spikebench::ReducedStep<Real> MODEL;
#else
#pragma omp simd
#endif
  for (long i = begin; i < end; ++i) spikes[i] = MODEL(a[i], b[i], c[i], d[i], current[i]);
}

}  // namespace

// Takes `steps` steps `rounds` times. A tile of fewer neurons than a thread has fuses the steps.
extern "C" void Advance(Real* const* f, uint8_t* spikes, long neurons, long steps, long rounds,
                        long tile, int fused) {
  const auto sweep = [=](long step, long begin) {
    Sweep(f[0], f[1], f[2], f[3], f[4], spikes + step * neurons, begin,
          std::min(begin + tile, neurons));
  };
#pragma omp parallel
  for (long round = 0; round < rounds; ++round) {
    for (long first = 0; first < steps; first += fused != 0 ? steps : 1) {
#pragma omp for schedule(static)
      for (long begin = 0; begin < neurons; begin += tile) {
        for (long step = first; step < (fused != 0 ? steps : first + 1); ++step) sweep(step, begin);
      }
    }
  }
}

// Silent stretches are skipped eight neurons at a time.
extern "C" void Deliver(const uint8_t* spikes, const float* weights, long neurons, double* sums) {
  constexpr long kLabels = 48;
#pragma omp parallel for reduction(+ : sums[ : kLabels]) schedule(static, 512)
  for (long first = 0; first < neurons; first += 8) {
    uint64_t any = 0;
    std::memcpy(&any, spikes + first, sizeof any);
    for (long i = first; any != 0; ++i, any >>= 8) {
      if ((any & 1) == 0) continue;
      for (long label = 0; label < kLabels; ++label) sums[label] += weights[i * kLabels + label];
    }
  }
}
