// Wilson (1999), a cubic model of neocortical neurons. v is in units of 100 mV.
struct Wilson {
  static constexpr size_t kVariables = 4;
  static constexpr size_t kRates = 0;
  static constexpr double kThreshold = -0.25;

  static ModelFacts Facts() {
    return {.name = "wilson",
            .dt_ms = 0.01,
            .variables = {{"V", -0.7503}, {"R", 0.2653}, {"T", 0.0051}, {"H", 0.0154}},
            .lowest_current = 0,
            .highest_current = 1.5,
            .threshold = kThreshold,
            .millivolts_per_unit = 100,
            .synaptic_gain = 18,
            .step_budget = 200,
            .parameter_names = {"tauR", "gT", "gH"},
            .parameter_sets = {{"regular_spiking", "RS", {4.2, 0.1, 5}},
                               {"fast_spiking", "FS", {1.5, 0.25, 0}},
                               {"continuous_bursting", "CB", {4.2, 2.25, 9.5}},
                               {"intrinsic_bursting", "IB", {4.2, 0.8, 4}}},
            .positive = {"tauR"},
            .not_negative = {"gT", "gH"}};
  }

  template <class Real>
  struct Constants {
    Real dt, dt_over_tau_r, dt_over_tau_t, dt_over_tau_h, g_t, g_h;
  };

  static Constants<double> Fold(double dt, std::span<const double> parameters) {
    return {dt, dt / parameters[0], dt / 14, dt / 45, parameters[1], parameters[2]};
  }

  template <class Real>
  static SPIKEBENCH_INLINE void Advance(const Constants<Real>& k, std::array<Real, 4>& state,
                                        Real current) {
    const auto [v, r, t, h] = state;
    const Real sodium = ((Real(33.8) * v + Real(47.6)) * v + Real(17.8)) * (v - Real(0.5));
    const Real potassium = (Real(26.0) * r + k.g_h * h) * (v + Real(0.95));
    const Real calcium = k.g_t * t * (v - Real(1.2));
    const Real r_steady = (Real(3.2) * v + Real(3.7)) * v + Real(1.24);
    const Real t_offset = v + Real(0.725);
    state = {v + k.dt * (current - sodium - potassium - calcium),
             r + k.dt_over_tau_r * (r_steady - r),
             t + k.dt_over_tau_t * (Real(8.0) * t_offset * t_offset - t),
             h + k.dt_over_tau_h * (Real(3.0) * t - h)};
  }

  template <class Real>
  static SPIKEBENCH_INLINE auto Fire(const Constants<Real>& /*k*/, Real old_v,
                                     std::array<Real, 4>& state) {
    return RisesThrough(Real(kThreshold), old_v, state[0]);
  }

  struct Reduced;
};

// x = V + 0.95 is a factor of the potassium currents, and its scale makes the cubic's first
// coefficient -1. R, T and H are scaled so that what drives each needs no factor.
struct Wilson::Reduced {
  static constexpr size_t kVariables = 4;
  static constexpr size_t kRates = 0;

  template <class Real>
  struct Constants {
    Real square, linear, g_r, g_t, g_h, calcium, r_shift, t_shift, r_decay, t_decay, h_decay,
        threshold;
  };

  // As polynomials in z = V + 0.95, the sodium current is
  // 33.8 z^3 - 65.63 z^2 + 27.1835 z - 4.472525, and R's steady state is 3.2 z^2 - 2.38 z + 0.613.
  static std::array<Unit, 5> Units(double dt, std::span<const double> parameters) {
    const double scale = std::sqrt(33.8 * dt);
    const double t_scale = scale * scale / (8 * dt / 14);
    return {{{-0.95, scale},
             {0.613, scale * scale / (3.2 * dt / parameters[0])},
             {0, t_scale},
             {0, t_scale / (3 * dt / 45)},
             {-4.472525, scale * dt}}};
  }

  static Constants<double> Fold(double dt, std::span<const double> p) {
    const auto [x, r, t, h, input] = Units(dt, p);
    return {.square = 65.63 * dt / x.scale,
            .linear = 1 - dt * (27.1835 + 26 * r.zero),
            .g_r = 26 * dt / r.scale,
            .g_t = p[1] * dt / t.scale,
            .g_h = p[2] * dt / h.scale,
            .calcium = p[1] * dt / t.scale * x.Of(1.2),
            .r_shift = 2.38 / 3.2 * x.scale,
            .t_shift = x.Of(-0.725),
            .r_decay = dt / p[0],
            .t_decay = dt / 14,
            .h_decay = dt / 45,
            .threshold = x.Of(kThreshold)};
  }

  template <class Real>
  static SPIKEBENCH_INLINE void Advance(const Constants<Real>& k, std::array<Real, 4>& state,
                                        Real input) {
    const auto [x, r, t, h] = state;
    const Real gain = (k.square - x) * x + (k.linear - k.g_r * r - k.g_t * t - k.g_h * h);
    const Real t_offset = x - k.t_shift;
    state = {gain * x + (k.calcium * t + input), (x - k.r_shift) * x + (r - k.r_decay * r),
             t_offset * t_offset + (t - k.t_decay * t), t + (h - k.h_decay * h)};
  }

  template <class Real>
  static SPIKEBENCH_INLINE auto Fire(const Constants<Real>& k, Real old_x,
                                     std::array<Real, 4>& state) {
    return RisesThrough(k.threshold, old_x, state[0]);
  }
};
