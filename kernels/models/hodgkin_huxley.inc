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
            .parameter_names = {"gNa", "gK", "gL", "ENa", "EK", "EL"},
            .parameter_sets = {{"squid_axon", "squid", {120, 36, 0.3, 50, -77, -54.387}}}};
  }

  template <class Real>
  struct Constants {
    Real dt, g_na, g_k, g_leak, e_na, e_k, e_leak;
    // Each rate's exponential at v = 0, for SharedRates.
    Real alpha_m0, beta_m0, alpha_h0, beta_h0, alpha_n0, beta_n0;
  };

  static Constants<double> Fold(double dt, std::span<const double> parameters) {
    return {.dt = dt,
            .g_na = parameters[0],
            .g_k = parameters[1],
            .g_leak = parameters[2],
            .e_na = parameters[3],
            .e_k = parameters[4],
            .e_leak = parameters[5],
            .alpha_m0 = std::exp(-40.0 / 10),
            .beta_m0 = 4 * std::exp(-65.0 / 18),
            .alpha_h0 = 0.07 * std::exp(-65.0 / 20),
            .beta_h0 = std::exp(-35.0 / 10),
            .alpha_n0 = std::exp(-55.0 / 10),
            .beta_n0 = 0.125 * std::exp(-65.0 / 80)};
  }

  // alpha and beta of m, h and n.
  template <class Math, class Real>
  static SPIKEBENCH_INLINE std::array<Real, 6> Rates(const Constants<Real>& /*k*/, Real v) {
    const Real tenth(-1.0 / 10);
    const Real from_m = v + Real(40.0);
    const Real from_n = v + Real(55.0);
    const Real from_rest = v + Real(65.0);
    return {Exprelr<Math>(tenth * from_m, Math::ExpOfProduct(tenth, from_m)),
            Real(4.0) * Math::ExpOfProduct(Real(-1.0 / 18), from_rest),
            Real(0.07) * Math::ExpOfProduct(Real(-1.0 / 20), from_rest),
            Logistic<Math>(Math::ExpOfProduct(tenth, v + Real(35.0))),
            Real(0.1) * Exprelr<Math>(tenth * from_n, Math::ExpOfProduct(tenth, from_n)),
            Real(0.125) * Math::ExpOfProduct(Real(-1.0 / 80), from_rest)};
  }

  // 10, 18, 20 and 80 all divide 720, so every exponential is a power of q = exp(-v / 720).
  template <class Math, class Real>
  static SPIKEBENCH_INLINE std::array<Real, 6> SharedRates(const Constants<Real>& k, Real v) {
    const Real q = Math::ExpOfProduct(Real(-1.0 / 720), v);
    const Real q2 = q * q;
    const Real q4 = q2 * q2;
    const Real q9 = q4 * q4 * q;
    const Real q18 = q9 * q9;
    const Real q36 = q18 * q18;
    const Real q72 = q36 * q36;
    return {Exprelr<Math>(Real(-0.1) * v - Real(4.0), k.alpha_m0 * q72),
            k.beta_m0 * q4 * q36,
            k.alpha_h0 * q36,
            Logistic<Math>(k.beta_h0 * q72),
            Real(0.1) * Exprelr<Math>(Real(-0.1) * v - Real(5.5), k.alpha_n0 * q72),
            k.beta_n0 * q9};
  }

  template <class Real>
  static SPIKEBENCH_INLINE void Advance(const Constants<Real>& k, std::array<Real, 4>& state,
                                        Real current, const std::array<Real, 6>& rates) {
    const auto [v, m, h, n] = state;
    const auto [alpha_m, beta_m, alpha_h, beta_h, alpha_n, beta_n] = rates;
    const Real n2 = n * n;
    const Real sodium = k.g_na * h * (m * m * m) * (v - k.e_na);
    const Real potassium = k.g_k * (n2 * n2) * (v - k.e_k);
    const Real leak = k.g_leak * (v - k.e_leak);
    state = {v + k.dt * (current - leak - potassium - sodium),
             m + k.dt * (alpha_m - (alpha_m + beta_m) * m),
             h + k.dt * (alpha_h - (alpha_h + beta_h) * h),
             n + k.dt * (alpha_n - (alpha_n + beta_n) * n)};
  }

  template <class Real>
  static SPIKEBENCH_INLINE auto Fire(const Constants<Real>& /*k*/, Real old_v,
                                     std::array<Real, 4>& state) {
    return RisesThrough(Real(kThreshold), old_v, state[0]);
  }
};
