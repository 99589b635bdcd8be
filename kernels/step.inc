// One step of any model, with a policy for where its rates come from.

template <class Text, class Real>
using ConstantsOf = typename Text::template Constants<Real>;

template <class Text, class Real>
using StateOf = std::array<Real, Text::kVariables>;

template <class Text>
inline constexpr bool kHasReducedForm = requires { typename Text::Reduced; };

// Whether `Advance` has exponentials of its own, and leaves their method to the kernel.
template <class Text>
concept TakesMath =
    requires(ConstantsOf<Text, double> k, StateOf<Text, double> state) {
      Text::template Advance<LibraryMath>(k, state, 0.0);
    } || requires(ConstantsOf<Text, double> k, StateOf<Text, double> state,
                  std::array<double, Text::kRates> rates) {
      Text::template Advance<LibraryMath>(k, state, 0.0, rates);
    };

template <class Text>
inline constexpr ModelTraits kTraitsOf = [] {
  ModelTraits traits{Text::kVariables, Text::kRates, Text::kRates > 0 || TakesMath<Text>};
  if constexpr (kHasReducedForm<Text>) {
    traits.has_reduced_form = true;
    traits.reduced_rate_count = Text::Reduced::kRates;
  }
  return traits;
}();

template <class Text, RateMethod kMethod>
struct TextFor {
  using Type = Text;
};
template <class Text>
struct TextFor<Text, RateMethod::kReduced> {
  using Type = typename Text::Reduced;
};

// The text that a kernel with this method steps.
template <class Text, RateMethod kMethod>
using FormOf = typename TextFor<Text, kMethod>::Type;

template <class Text>
inline constexpr size_t kConstantCount = sizeof(ConstantsOf<Text, double>) / sizeof(double);

template <class Text, class Real, class Lane, size_t... kIndex>
SPIKEBENCH_INLINE ConstantsOf<Text, Real> UnpackEach(const Lane* folded,
                                                     std::index_sequence<kIndex...> /*fields*/) {
  return {Real(folded[kIndex])...};
}

template <class Text, class Real, class Lane>
SPIKEBENCH_INLINE ConstantsOf<Text, Real> UnpackConstants(const Lane* folded) {
  return UnpackEach<Text, Real>(folded, std::make_index_sequence<kConstantCount<Text>>());
}

// The rates of a model, from formulas or from a table made by TabulateRates.
template <RateMethod kMethod, class Lane, class FastMath = PolynomialMath,
          class Table = const Lane*>
struct RateSource {
  using Math =
      std::conditional_t<kMethod == RateMethod::kFastMath || kMethod == RateMethod::kReduced,
                         FastMath, LibraryMath>;

  Table table{};

  template <class Text, class Real>
  SPIKEBENCH_INLINE std::array<Real, Text::kRates> At(const ConstantsOf<Text, Real>& k,
                                                      Real v) const {
    if constexpr (kMethod == RateMethod::kExact) {
      return Text::template Rates<LibraryMath>(k, v);
    } else if constexpr (kMethod < RateMethod::kTable) {
      return Text::template SharedRates<Math>(k, v);
    } else if constexpr (kMethod == RateMethod::kTable) {
      return Interpolate<Text::kRates>(v);
    } else if constexpr (kMethod == RateMethod::kPiecewise) {
      return EvaluatePieces<Text::kRates>(v);
    } else {
      return EvaluatePackedPieces<Text::kRates>(v);
    }
  }

  template <size_t kCount, class Real>
  SPIKEBENCH_INLINE std::array<Real, kCount> Interpolate(Real v) const {
    const Real position = Clamp(v * Real(kTablePointsPerMv) + Real(kTablePointOfZeroMv), Real(0.0),
                                Real(kTableLastPosition));
    const Real index = Floor(position);
    const Real fraction = position - index;
    std::array<Real, kCount> rates{};
    SPIKEBENCH_UNROLL
    for (size_t rate = 0; rate < kCount; ++rate) {
      const Table row = table + rate * kTablePoints;
      const Real below = Lookup(row, index);
      rates[rate] = below + fraction * (Lookup(row + 1, index) - below);
    }
    return rates;
  }

  template <size_t kCount, class Real>
  SPIKEBENCH_INLINE std::array<Real, kCount> EvaluatePieces(Real v) const {
    const Real x = Clamp(v, Real(kPiecesLowestMv), Real(kPiecesHighestMv));
    const Real piece = x * Real(1 / kPieceMv) + Real(kRounder<Real> + kPieceAroundZeroMv);
    std::array<Real, kCount> rates{};
    SPIKEBENCH_UNROLL
    for (size_t rate = 0; rate < kCount; ++rate) {
      const size_t row = rate * kCoefficientsPerPiece;
      rates[rate] =
          (LookupPiece(table, row + 2, piece) * x + LookupPiece(table, row + 1, piece)) * x +
          LookupPiece(table, row, piece);
    }
    return rates;
  }

  template <size_t kCount, class Real>
  SPIKEBENCH_INLINE std::array<Real, kCount> EvaluatePackedPieces(Real v) const {
    const Real x = Clamp(v, Real(kPiecesLowestMv), Real(kPiecesHighestMv));
    const Real rounder(kRounder<Real> + kPieceAroundZeroMv);
    const Real piece = x * Real(1 / kPieceMv) + rounder;
    const Real place = x * Real(1 / kPieceMv) + (rounder - piece);
    std::array<Real, kCount> rates{};
    SPIKEBENCH_UNROLL
    for (size_t rate = 0; rate < kCount; ++rate) {
      const Real slope = LookupPiece(table, 2 * rate + 1, piece);
      rates[rate] = (BendIn(slope) * place + slope) * place + LookupPiece(table, 2 * rate, piece);
    }
    return rates;
  }
};

template <class Text, class Source, class Real, class... Rates>
SPIKEBENCH_INLINE void AdvanceWith(const ConstantsOf<Text, Real>& k, StateOf<Text, Real>& state,
                                   Real current, const Rates&... rates) {
  if constexpr (TakesMath<Text>) {
    Text::template Advance<typename Source::Math>(k, state, current, rates...);
  } else {
    Text::Advance(k, state, current, rates...);
  }
}

// The Euler step alone, without the spike and its reset.
template <class Text, class Real, class Source>
SPIKEBENCH_INLINE void Integrate(const ConstantsOf<Text, Real>& k, StateOf<Text, Real>& state,
                                 Real current, const Source& source) {
  if constexpr (Text::kRates == 0) {
    AdvanceWith<Text, Source>(k, state, current);
  } else {
    AdvanceWith<Text, Source>(k, state, current, source.template At<Text>(k, state[0]));
  }
}

// Returns whether the neuron fired.
template <class Text, class Real, class Source>
SPIKEBENCH_INLINE auto Step(const ConstantsOf<Text, Real>& k, StateOf<Text, Real>& state,
                            Real current, const Source& source) {
  const Real old_v = state[0];
  Integrate<Text>(k, state, current, source);
  return Text::Fire(k, old_v, state);
}

// One step of a neuron in a circuit, in Brian2's order: advance, test the threshold, take in the
// spikes that arrive, and last reset. Unless it `is_active`, a neuron is refractory and cannot
// fire. The inputs are numbers of spikes. The caller resets, as few neurons ever need that.
template <class Text, class Math, class Real, class Mask>
SPIKEBENCH_INLINE Mask StepInCircuit(const ConstantsOf<Text, Real>& k, StateOf<Text, Real>& state,
                                     const Mask& is_active, Real excitatory, Real inhibitory) {
  const Real old_v = state[0];
  Text::template Advance<Math>(k, state);
  const Mask fired = Both(is_active, Text::Fires(k, state[0]));
  Text::Receive(k, state, excitatory, inhibitory);
  if constexpr (Text::kHoldsVoltage) state[0] = Select(is_active, state[0], old_v);
  return fired;
}
