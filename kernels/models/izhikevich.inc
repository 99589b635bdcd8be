// Izhikevich (2003). u is advanced from the new v, as in the published figures.
struct Izhikevich {
  static constexpr size_t kVariables = 2;
  static constexpr size_t kRates = 0;
  static constexpr double kThreshold = 30;

  static ModelFacts Facts() {
    return {.name = "izhikevich",
            .dt_ms = 0.25,
            .variables = {{"v", -65}, {"u", -13}},
            .lowest_current = 0,
            .highest_current = 15,
            .threshold = kThreshold,
            .synaptic_gain = 34,
            .step_budget = 30,
            .parameter_names = {"a", "b", "c", "d"},
            .parameter_sets = {{"regular_spiking", "RS", {0.02, 0.2, -65, 8}},
                               {"intrinsically_bursting", "IB", {0.02, 0.2, -55, 4}},
                               {"chattering", "CH", {0.02, 0.2, -50, 2}},
                               {"fast_spiking", "FS", {0.1, 0.2, -65, 2}},
                               {"thalamo_cortical", "TC", {0.02, 0.25, -65, 0.05}}}};
  }

  template <class Real>
  struct Constants {
    Real dt, dt_a, b, c, d;
  };

  static Constants<double> Fold(double dt, std::span<const double> parameters) {
    return {dt, dt * parameters[0], parameters[1], parameters[2], parameters[3]};
  }

  template <class Real>
  static SPIKEBENCH_INLINE void Advance(const Constants<Real>& k, std::array<Real, 2>& state,
                                        Real current) {
    auto& [v, u] = state;
    v = v + k.dt * ((Real(0.04) * v + Real(5.0)) * v + (Real(140.0) + current - u));
    u = u + k.dt_a * (k.b * v - u);
  }

  template <class Real>
  static SPIKEBENCH_INLINE auto Fire(const Constants<Real>& k, Real /*old_v*/,
                                     std::array<Real, 2>& state) {
    auto& [v, u] = state;
    const auto fired = v > Real(kThreshold);
    v = Select(fired, k.c, v);
    u = Select(fired, u + k.d, u);
    return fired;
  }

  struct Reduced;
};

// With the square completed, v' = 0.04 (v + 62.5)^2 - 16.25 - u + I. In units of 1 / (0.04 dt) the
// square needs no factor, and y is -u, measured from where it would settle at x = 0.
struct Izhikevich::Reduced {
  static constexpr size_t kVariables = 2;
  static constexpr size_t kRates = 0;

  template <class Real>
  struct Constants {
    Real decay, coupling, threshold, reset, kick;
  };

  static std::array<Unit, 3> Units(double dt, std::span<const double> parameters) {
    const double scale = 0.04 * dt;
    const double u_zero = -62.5 * parameters[1];
    return {{{-62.5, scale}, {u_zero, -scale * dt}, {16.25 + u_zero, scale * dt}}};
  }

  static Constants<double> Fold(double dt, std::span<const double> p) {
    const auto [x, y, input] = Units(dt, p);
    return {dt * p[0], dt * dt * p[0] * p[1], x.Of(kThreshold), x.Of(p[2]), y.scale * p[3]};
  }

  template <class Real>
  static SPIKEBENCH_INLINE void Advance(const Constants<Real>& k, std::array<Real, 2>& state,
                                        Real input) {
    auto& [x, y] = state;
    x = (x * x + x) + (y + input);
    y = (y - k.decay * y) - k.coupling * x;
  }

  template <class Real>
  static SPIKEBENCH_INLINE auto Fire(const Constants<Real>& k, Real /*old_x*/,
                                     std::array<Real, 2>& state) {
    auto& [x, y] = state;
    const auto fired = x > k.threshold;
    x = Select(fired, k.reset, x);
    y = AddWhere(fired, y, k.kick);
    return fired;
  }
};
