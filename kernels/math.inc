// How exponentials and quotients are computed, and the functions that rates are built from.

// The platform's own exp, and IEEE division.
struct LibraryMath {
  template <class Real>
  static SPIKEBENCH_INLINE Real ExpOfProduct(Real constant, Real x) {
    return Exp(constant * x);
  }

  // For a product that is well within -1 to 1.
  template <class Real>
  static SPIKEBENCH_INLINE Real ExpOfSmallProduct(Real constant, Real x) {
    return Exp(constant * x);
  }

  template <class Real>
  static SPIKEBENCH_INLINE Real Divide(Real a, Real b) {
    return a / b;
  }
};

// exp as 2^n times a minimax polynomial for 2^f, |f| <= 1/2. The polynomial's relative error is
// 9.2e-8 in float32 and 8.2e-13 in float64. Results saturate at 2^-125 and 2^126.
struct PolynomialMath : LibraryMath {
  template <class Real>
  static SPIKEBENCH_INLINE Real ExpOfProduct(Real constant, Real x) {
    return Exp2(constant * Real(std::numbers::log2e) * x);
  }

  template <class Real>
  static SPIKEBENCH_INLINE Real Exp2(Real power) {
    return Exp2OfBounded<false>(Clamp(power, Real(-125.0), Real(126.0)));
  }

  // For a power that is known to lie between those two. By default float32 has one term fewer, and
  // an error of 2.8e-6.
  template <bool kShort = true, class Real>
  static SPIKEBENCH_INLINE Real Exp2OfBounded(Real power) {
    const Real rounder(kRounder<Real>);
    const Real shifted = power + rounder;
    const Real f = power - (shifted - rounder);
    if constexpr (kShort && kIsFloat32<Real>) {
      return AddToExponent(Horner(f, 1.0, 0.6931241065875233, 0.2402410416789148,
                                  0.055906876657347976, 0.009582700602316892),
                           shifted);
    } else {
      return AddToExponent(Exp2OfFraction(f), shifted);
    }
  }

  // Taylor's series needs no range reduction. At a product of 0.16 its relative error is 1e-6 in
  // float32 and 1e-11 in float64. The constant's powers are worked out before the loop, so a
  // constant factor costs nothing.
  template <class Real>
  static SPIKEBENCH_INLINE Real ExpOfSmallProduct(Real constant, Real x, Real factor = Real(1.0)) {
    return TaylorTail<0, kIsFloat32<Real> ? 4 : 7>(factor, constant, x);
  }

  template <int kPower, int kDegree, class Real>
  static SPIKEBENCH_INLINE Real TaylorTail(Real coefficient, Real constant, Real x) {
    if constexpr (kPower == kDegree) {
      return coefficient;
    } else {
      const Real next = coefficient * constant * Real(1.0 / (kPower + 1));
      return TaylorTail<kPower + 1, kDegree>(next, constant, x) * x + coefficient;
    }
  }

  template <class Real>
  static SPIKEBENCH_INLINE Real Exp2OfFraction(Real f) {
    if constexpr (kIsFloat32<Real>) {
      return Horner(f, 1.0, 0.6931469775973302, 0.24022242082677495, 0.05550733744824665,
                    0.009671512812494804, 0.0013264727213693206);
    } else {
      return Horner(f, 1.0, 0.6931471805482119, 0.240226506981107, 0.05550410935265765,
                    0.009618128616096878, 0.0013333454860947232, 0.0001540382548316909,
                    1.5309156079618656e-05, 1.3178928736955805e-06);
    }
  }

  template <class Real, class... Higher>
  static SPIKEBENCH_INLINE Real Horner(Real x, double lowest, Higher... higher) {
    if constexpr (sizeof...(higher) == 0) {
      return Real(lowest);
    } else {
      return Horner(x, higher...) * x + Real(lowest);
    }
  }
};

// x / (exp(x) - 1), given exp(x). Near 0 that is 0/0 and loses its digits, so a series takes over,
// at the point where the two errors meet.
template <class Math, class Real>
SPIKEBENCH_INLINE Real Exprelr(Real x, Real exp_x) {
  const Real series = (Real(1.0 / 12) * x - Real(0.5)) * x + Real(1.0);
  const auto near_zero = Abs(x) < Real(kIsFloat32<Real> ? 0.2 : 0.004);
  return Select(near_zero, series, Math::Divide(x, exp_x - Real(1.0)));
}

// 1 / (1 + exp(-x)), given exp(-x). It equals (1 + tanh(x / 2)) / 2.
template <class Math, class Real>
SPIKEBENCH_INLINE Real Logistic(Real exp_minus_x) {
  return Math::Divide(Real(1.0), Real(1.0) + exp_minus_x);
}

// One step of x' = (gain - loss x) / tau, which is exact while `gain` and `loss` stay as they are.
template <class Math, class Real>
SPIKEBENCH_INLINE Real ExponentialEuler(Real x, Real gain, Real loss, Real minus_dt_over_tau) {
  const Real steady = Math::Divide(gain, loss);
  return steady + (x - steady) * Math::ExpOfProduct(minus_dt_over_tau, loss);
}

// False for NaN, so that a broken neuron stays silent.
template <class Real>
SPIKEBENCH_INLINE auto RisesThrough(Real threshold, Real old_v, Real new_v) {
  return Both(old_v <= threshold, new_v > threshold);
}
