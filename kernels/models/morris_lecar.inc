// Morris and Lecar (1981), with the parameter sets of Ermentrout and Terman. tanh and cosh are
// written as exponentials.
struct MorrisLecar {
  static constexpr size_t kVariables = 2;
  static constexpr size_t kRates = 3;
  static constexpr double kThreshold = 0;

  static ModelFacts Facts() {
    return {.name = "morris_lecar",
            .dt_ms = 0.05,
            .variables = {{"V", -60.8554}, {"w", 0.014915}},
            .lowest_current = 60,
            .highest_current = 160,
            .threshold = kThreshold,
            .synaptic_gain = 9400,
            .step_budget = 500,
            .parameter_names = {"gCa", "V3", "V4", "phi"},
            .parameter_sets = {{"hopf", "Hopf", {4.4, 2, 30, 0.04}},
                               {"saddle_node_on_limit_cycle", "SNLC", {4, 12, 17.4, 0.067}},
                               {"homoclinic", "HC", {4, 12, 17.4, 0.23}}},
            .positive = {"V4", "phi"},
            .not_negative = {"gCa"}};
  }

  template <class Real>
  struct Constants {
    Real dt_over_c, g_ca, v3, minus_half_over_v4, half_dt_phi;
  };

  static Constants<double> Fold(double dt, std::span<const double> parameters) {
    return {dt / 20, parameters[0], parameters[1], -0.5 / parameters[2], dt * parameters[3] / 2};
  }

  // The steady states of m and w, and the share of the way there that w
  // goes in a step, which has 2 cosh((v - V3) / (2 V4)) = y + 1 / y.
  template <class Math, class Real>
  static SPIKEBENCH_INLINE std::array<Real, 3> RatesFrom(const Constants<Real>& k, Real v, Real y,
                                                         Real y_to_the_fourth) {
    const Real m = Logistic<Math>(Math::ExpOfProduct(Real(-2.0 / 18), v + Real(1.2)));
    return {m, Logistic<Math>(y_to_the_fourth), k.half_dt_phi * (y + Math::Divide(Real(1.0), y))};
  }

  template <class Math, class Real>
  static SPIKEBENCH_INLINE std::array<Real, 3> Rates(const Constants<Real>& k, Real v) {
    return RatesFrom<Math>(k, v, Math::ExpOfProduct(k.minus_half_over_v4, v - k.v3),
                           Math::ExpOfProduct(Real(4.0) * k.minus_half_over_v4, v - k.v3));
  }

  template <class Math, class Real>
  static SPIKEBENCH_INLINE std::array<Real, 3> SharedRates(const Constants<Real>& k, Real v) {
    const Real y = Math::ExpOfProduct(k.minus_half_over_v4, v - k.v3);
    const Real y2 = y * y;
    return RatesFrom<Math>(k, v, y, y2 * y2);
  }

  template <class Real>
  static SPIKEBENCH_INLINE void Advance(const Constants<Real>& k, std::array<Real, 2>& state,
                                        Real current, const std::array<Real, 3>& rates) {
    const auto [v, w] = state;
    const auto [m_steady, w_steady, w_share] = rates;
    const Real leak = Real(2.0) * (v + Real(60.0));
    // Multiplied out, a conductance times its driving force is one multiply-add.
    const Real potassium = w * (Real(8.0) * v + Real(8.0 * 84));
    const Real calcium = m_steady * (k.g_ca * v - k.g_ca * Real(120.0));
    state = {v + k.dt_over_c * (current - leak - potassium - calcium),
             w + w_share * (w_steady - w)};
  }

  template <class Real>
  static SPIKEBENCH_INLINE auto Fire(const Constants<Real>& /*k*/, Real old_v,
                                     std::array<Real, 2>& state) {
    return RisesThrough(Real(kThreshold), old_v, state[0]);
  }

  struct Reduced;
};

// In these units 2^x is y = exp((V - V3) / (2 V4)). The two quotients of w's step become one:
// (y + 1 / y) (y^4 / (1 + y^4) - w) = (y^2 + 1) (y^4 - w (1 + y^4)) / (y (1 + y^4)).
struct MorrisLecar::Reduced {
  static constexpr size_t kVariables = 2;
  static constexpr size_t kRates = 2;

  template <class Real>
  struct Constants {
    Real lowest, highest, m_slope, m_shift, g_ca, ca_drive, g_k, k_drive, g_leak, half_dt_phi,
        threshold;
  };

  static std::array<Unit, 3> Units(double dt, std::span<const double> p) {
    const double scale = std::numbers::log2e / (2 * p[2]);
    return {{{p[1], scale}, {}, {2 * (p[1] + 60), scale * dt / 20}}};
  }

  // Within this, neither y^6 nor m's exponential overflows. Beyond it both stay as at its end.
  static std::pair<double, double> RangeMv(std::span<const double> p) {
    const Unit x = Units(1, p)[0];
    return {std::max(-750.0, x.ValueOf(-20)), std::min(750.0, x.ValueOf(20))};
  }

  static Constants<double> Fold(double dt, std::span<const double> p) {
    const Unit x = Units(dt, p)[0];
    const double m_slope = -std::numbers::log2e / 9 / x.scale;
    const double g_ca = p[0] * dt / 20;
    const double g_k = 8 * dt / 20;
    return {.lowest = x.Of(RangeMv(p).first),
            .highest = x.Of(RangeMv(p).second),
            .m_slope = m_slope,
            .m_shift = -m_slope * x.Of(-1.2),
            .g_ca = g_ca,
            .ca_drive = g_ca * x.Of(120),
            .g_k = g_k,
            .k_drive = g_k * x.Of(-84),
            .g_leak = 2 * dt / 20,
            .half_dt_phi = dt * p[3] / 2,
            .threshold = x.Of(kThreshold)};
  }

  // y, and 1 / m.
  template <class Math, class Real>
  static SPIKEBENCH_INLINE std::array<Real, 2> SharedRates(const Constants<Real>& k, Real x) {
    const Real bounded = Clamp(x, k.lowest, k.highest);
    return {Math::Exp2OfBounded(bounded),
            Real(1.0) + Math::Exp2OfBounded(k.m_slope * bounded + k.m_shift)};
  }

  template <class Math, class Real>
  static SPIKEBENCH_INLINE void Advance(const Constants<Real>& k, std::array<Real, 2>& state,
                                        Real input, const std::array<Real, 2>& rates) {
    const auto [x, w] = state;
    const auto [y, over_m] = rates;
    const Real y2 = y * y;
    const Real over_steady = y2 * y2 + Real(1.0);
    const Real pull = (k.half_dt_phi * y2 + k.half_dt_phi) * (y2 * y2 - w * over_steady);
    const Real others = (k.k_drive - k.g_k * x) * w + (input - k.g_leak * x);
    state = {(x + others) + Math::Divide(k.ca_drive - k.g_ca * x, over_m),
             w + Math::Divide(pull, y * over_steady)};
  }

  template <class Real>
  static SPIKEBENCH_INLINE auto Fire(const Constants<Real>& k, Real old_x,
                                     std::array<Real, 2>& state) {
    return RisesThrough(k.threshold, old_x, state[0]);
  }
};
