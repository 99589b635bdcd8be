// Hodgkin and Huxley (1952), with the resting potential at -65 mV.
struct HodgkinHuxley {
  static constexpr size_t kVariables = 4;
  static constexpr size_t kRates = 6;
  static constexpr double kThreshold = 0;

  static ModelFacts Facts() {
    return {.name = "hodgkin_huxley",
            .dt_ms = 0.01,
            .variables = {{"V", -64.99638}, {"m", 0.052955}, {"h", 0.595994}, {"n", 0.317732}},
            .lowest_current = 0,
            .highest_current = 30,
            .threshold = kThreshold,
            .synaptic_gain = 325,
            .step_budget = 800,
            .parameter_names = {"gNa", "gK", "gL", "ENa", "EK", "EL"},
            .parameter_sets = {{"squid_axon", "squid", {120, 36, 0.3, 50, -77, -54.387}}},
            .not_negative = {"gNa", "gK", "gL"}};
  }

  template <class Real>
  struct Constants {
    Real dt, g_na, g_k, g_leak, e_na, e_k, e_leak;
  };

  static Constants<double> Fold(double dt, std::span<const double> p) {
    return {dt, p[0], p[1], p[2], p[3], p[4], p[5]};
  }

  // What each gate gains and loses in a step: x += alpha dt - (alpha + beta) dt x.
  template <class Real>
  static SPIKEBENCH_INLINE std::array<Real, 6> Gates(Real alpha_m, Real beta_m, Real alpha_h,
                                                     Real beta_h, Real alpha_n, Real beta_n) {
    return {alpha_m, alpha_m + beta_m, alpha_h, alpha_h + beta_h, alpha_n, alpha_n + beta_n};
  }

  template <class Math, class Real>
  static SPIKEBENCH_INLINE std::array<Real, 6> Rates(const Constants<Real>& k, Real v) {
    const Real tenth(-1.0 / 10);
    const Real from_m = v + Real(40.0);
    const Real from_n = v + Real(55.0);
    const Real from_rest = v + Real(65.0);
    return Gates(
        k.dt * Exprelr<Math>(tenth * from_m, Math::ExpOfProduct(tenth, from_m)),
        k.dt * Real(4.0) * Math::ExpOfProduct(Real(-1.0 / 18), from_rest),
        k.dt * Real(0.07) * Math::ExpOfProduct(Real(-1.0 / 20), from_rest),
        Math::Divide(k.dt, Real(1.0) + Math::ExpOfProduct(tenth, v + Real(35.0))),
        k.dt * Real(0.1) * Exprelr<Math>(tenth * from_n, Math::ExpOfProduct(tenth, from_n)),
        k.dt * Real(0.125) * Math::ExpOfProduct(Real(-1.0 / 80), from_rest));
  }

  // 10, 18, 20 and 80 all divide 720, so every exponential is a power of one.
  template <class Math, class Real>
  static SPIKEBENCH_INLINE std::array<Real, 6> SharedRates(const Constants<Real>& k, Real v) {
    constexpr double kE = std::numbers::e;
    constexpr double kECubed = kE * kE * kE;
    constexpr double kRootOfE = 1.6487212707001282;
    const Real q = Math::ExpOfSmallProduct(Real(-1.0 / 720), v + Real(65.0));
    const Real q2 = q * q;
    const Real q4 = q2 * q2;
    const Real q9 = q4 * q4 * q;
    const Real q18 = q9 * q9;
    const Real q36 = q18 * q18;
    const Real q72 = q36 * q36;
    return Gates(k.dt * Exprelr<Math>(Real(-0.1) * v - Real(4.0), Real(kECubed / kRootOfE) * q72),
                 k.dt * Real(4.0) * q4 * q36, k.dt * Real(0.07) * q36,
                 Math::Divide(k.dt, Real(1.0) + Real(kECubed) * q72),
                 k.dt * Real(0.1) * Exprelr<Math>(Real(-0.1) * v - Real(5.5), Real(kE) * q72),
                 k.dt * Real(0.125) * q9);
  }

  template <class Real>
  static SPIKEBENCH_INLINE void Advance(const Constants<Real>& k, std::array<Real, 4>& state,
                                        Real current, const std::array<Real, 6>& gates) {
    const auto [v, m, h, n] = state;
    const auto [m_gain, m_loss, h_gain, h_loss, n_gain, n_loss] = gates;
    const Real n2 = n * n;
    const Real sodium = k.g_na * h * (m * m * m) * (v - k.e_na);
    const Real potassium = k.g_k * (n2 * n2) * (v - k.e_k);
    const Real leak = k.g_leak * (v - k.e_leak);
    state = {v + k.dt * (current - leak - potassium - sodium), m + (m_gain - m_loss * m),
             h + (h_gain - h_loss * h), n + (n_gain - n_loss * n)};
  }

  template <class Real>
  static SPIKEBENCH_INLINE auto Fire(const Constants<Real>& /*k*/, Real old_v,
                                     std::array<Real, 4>& state) {
    return RisesThrough(Real(kThreshold), old_v, state[0]);
  }

  struct Reduced;
};

// With x = (V + 40) / 60, a third of alpha_m is 2 x / (1 - exp(-6 x)), and alpha_n is a tenth of
// alpha_m at x + 1/4. As in SharedRates every exponential is a power of one, q = exp(-x / 12).
struct HodgkinHuxley::Reduced {
  static constexpr size_t kVariables = 4;
  static constexpr size_t kRates = 3;

  template <class Real>
  struct Constants {
    Real g_na, na_drive, g_k, k_drive, g_leak, m_pace, n_pace, h_opening, h_floor, h_slope;
  };

  static constexpr Unit kX{-40, 1.0 / 60};
  // q is computed times this, which leaves its 40th power equal to a third of beta_m.
  static constexpr double kFactor = 0.9728453309672771;  // (4/3 exp(-25/18))^(1/40)
  static constexpr double kFactor9 = Power(kFactor, 9);
  static constexpr double kFactor72 = Power(kFactor, 72);

  static std::array<Unit, 5> Units(double dt, std::span<const double> p) {
    return {{kX, {}, {}, {}, {p[2] * (kX.zero - p[5]), dt * kX.scale}}};
  }

  static Constants<double> Fold(double dt, std::span<const double> p) {
    return {.g_na = dt * p[0],
            .na_drive = dt * p[0] * kX.Of(p[3]),
            .g_k = dt * p[1],
            .k_drive = dt * p[1] * kX.Of(p[4]),
            .g_leak = dt * p[2],
            .m_pace = 3 * dt,
            .n_pace = 0.3 * dt,
            .h_opening = dt * 0.07 * std::exp(-25.0 / 20) / Power(kFactor, 36),
            .h_floor = 1 / dt,
            .h_slope = std::exp(0.5) / kFactor72 / dt};
  }

  // x / (1/2 - exp(-6 x) / 2), given the divisor. Near 0 the quotient loses its digits, but it
  // always lies between the first two sums of its series, and they meet there.
  template <class Math, class Real>
  static SPIKEBENCH_INLINE Real ThirdOfAlpha(Real x, Real divisor) {
    const Real least = x + Real(1.0 / 3);
    return ClampPositive(Math::Divide(x, divisor), least, x * x + least);
  }

  // The 4th, 9th and 36th powers of q.
  template <class Math, class Real>
  static SPIKEBENCH_INLINE std::array<Real, 3> SharedRates(const Constants<Real>& /*k*/, Real x) {
    const Real q = Math::ExpOfSmallProduct(Real(-1.0 / 12), x, Real(kFactor));
    const Real q2 = q * q;
    const Real q4 = q2 * q2;
    const Real q9 = q4 * q4 * q;
    const Real q18 = q9 * q9;
    return {q4, q9, q18 * q18};
  }

  template <class Math, class Real>
  static SPIKEBENCH_INLINE void Advance(const Constants<Real>& k, std::array<Real, 4>& state,
                                        Real input, const std::array<Real, 3>& powers) {
    constexpr double kExpOfMinusThreeHalves = 0.22313016014842982;
    constexpr double kBetaN = 0.3048398453944341;  // 0.125 exp(-25/80) / 0.3
    const auto [x, m, h, n] = state;
    const auto [q4, q9, q36] = powers;
    const Real q72 = q36 * q36;
    const Real alpha_m = ThirdOfAlpha<Math>(x, Real(0.5) - Real(0.5 / kFactor72) * q72);
    const Real alpha_n = ThirdOfAlpha<Math>(
        x + Real(0.25), Real(0.5) - Real(0.5 * kExpOfMinusThreeHalves / kFactor72) * q72);
    const Real n2 = n * n;
    const Real change = (k.na_drive - k.g_na * x) * ((m * m) * (m * h)) +
                        ((k.k_drive - k.g_k * x) * (n2 * n2) + (input - k.g_leak * x));
    state = {
        x + change, m + k.m_pace * (alpha_m - (q4 * q36 + alpha_m) * m),
        (h + (k.h_opening - k.h_opening * h) * q36) - Math::Divide(h, k.h_slope * q72 + k.h_floor),
        n + k.n_pace * (alpha_n - (Real(kBetaN / kFactor9) * q9 + alpha_n) * n)};
  }

  template <class Real>
  static SPIKEBENCH_INLINE auto Fire(const Constants<Real>& /*k*/, Real old_x,
                                     std::array<Real, 4>& state) {
    return RisesThrough(Real((kThreshold - kX.zero) * kX.scale), old_x, state[0]);
  }
};
