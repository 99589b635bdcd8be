// The adaptive exponential integrate-and-fire neuron of Brette and Gerstner (2005), in mV, pA, nS
// and pF. Its exponential rises e-fold in 2 mV, too steeply for a table, so it is no "rate".
struct Adex {
  static constexpr size_t kVariables = 2;
  static constexpr size_t kRates = 0;

  static ModelFacts Facts() {
    return {.name = "adex",
            .dt_ms = 0.1,
            .variables = {{"V", -70.6}, {"w", 0}},
            .lowest_current = 0,
            .highest_current = 2000,
            .threshold = -40.4,
            .synaptic_gain = 35500,
            .step_budget = 200,
            .parameter_names = {"C", "gL", "EL", "VT", "DeltaT", "tauw", "a", "b", "Vr"},
            .parameter_sets = {{"regular_spiking",
                                "RS",
                                {281, 30, -70.6, -50.4, 2, 144, 4, 80.5, -70.6}},
                               {"bursting", "B", {281, 30, -70.6, -50.4, 2, 144, 4, 80.5, -47.4}}},
            .positive = {"C", "gL", "DeltaT", "tauw"}};
  }

  template <class Real>
  struct Constants {
    Real dt_over_c, g_leak, e_leak, v_t, over_delta, g_delta, dt_over_tau_w, a, b, v_reset, v_cut;
  };

  static Constants<double> Fold(double dt, std::span<const double> p) {
    const double v_cut = p[3] + 5 * p[4];  // From VT + 5 DeltaT on, the spike is certain.
    return {dt / p[0], p[1], p[2], p[3], 1 / p[4], p[1] * p[4], dt / p[5], p[6], p[7], p[8], v_cut};
  }

  template <class Math, class Real>
  static SPIKEBENCH_INLINE void Advance(const Constants<Real>& k, std::array<Real, 2>& state,
                                        Real current) {
    const auto [v, w] = state;
    const Real upswing = k.g_delta * Math::ExpOfProduct(k.over_delta, v - k.v_t);
    state = {v + k.dt_over_c * (current - w - k.g_leak * (v - k.e_leak) + upswing),
             w + k.dt_over_tau_w * (k.a * (v - k.e_leak) - w)};
  }

  template <class Real>
  static SPIKEBENCH_INLINE auto Fire(const Constants<Real>& k, Real /*old_v*/,
                                     std::array<Real, 2>& state) {
    auto& [v, w] = state;
    const auto fired = v > k.v_cut;
    v = Select(fired, k.v_reset, v);
    w = Select(fired, w + k.b, w);
    return fired;
  }

  struct Reduced;
};

// In these units the upswing of a step is 2^x itself. y is -w, measured from where it would settle
// at x = 0.
struct Adex::Reduced {
  static constexpr size_t kVariables = 2;
  static constexpr size_t kRates = 1;

  template <class Real>
  struct Constants {
    Real leak, decay, coupling, cut, reset, kick;
  };

  static std::array<Unit, 3> Units(double dt, std::span<const double> p) {
    const double scale = std::numbers::log2e / p[4];
    const double zero = p[3] - p[4] * std::log(std::numbers::log2e * dt * p[1] / p[0]);
    const double per_pa = scale * dt / p[0];
    return {
        {{zero, scale}, {p[6] * (zero - p[2]), -per_pa}, {(p[6] + p[1]) * (zero - p[2]), per_pa}}};
  }

  static Constants<double> Fold(double dt, std::span<const double> p) {
    const auto [x, y, input] = Units(dt, p);
    return {.leak = dt * p[1] / p[0],
            .decay = dt / p[5],
            .coupling = dt / p[5] * p[6] * dt / p[0],
            .cut = x.Of(p[3] + 5 * p[4]),
            .reset = x.Of(p[8]),
            .kick = y.scale * p[7]};
  }

  template <class Math, class Real>
  static SPIKEBENCH_INLINE std::array<Real, 1> SharedRates(const Constants<Real>& /*k*/, Real x) {
    return {Math::Exp2(x)};
  }

  template <class Real>
  static SPIKEBENCH_INLINE void Advance(const Constants<Real>& k, std::array<Real, 2>& state,
                                        Real input, const std::array<Real, 1>& upswing) {
    const auto [x, y] = state;
    state = {(x + ((y + input) - k.leak * x)) + upswing[0], (y - k.decay * y) - k.coupling * x};
  }

  template <class Real>
  static SPIKEBENCH_INLINE auto Fire(const Constants<Real>& k, Real /*old_x*/,
                                     std::array<Real, 2>& state) {
    auto& [x, y] = state;
    const auto fired = x > k.cut;
    x = Select(fired, k.reset, x);
    y = AddWhere(fired, y, k.kick);
    return fired;
  }
};
