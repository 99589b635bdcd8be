// Turns a model's text into its run-time description.
#pragma once

#include <algorithm>

#include "kernels/counted.h"
#include "kernels/model_text.h"

namespace spikebench {

template <class Text>
FoldedConstants FoldParameters(const Parameters& parameters) {
  static_assert(kConstantCount<Text> <= kMaxConstants);
  const auto values = std::bit_cast<std::array<double, kConstantCount<Text>>>(
      Text::Fold(parameters.dt_ms, parameters.values));
  FoldedConstants folded{};
  std::ranges::copy(values, folded.begin());
  return folded;
}

template <class Text>
StepOutcome ReferenceStep(const FoldedConstants& folded, Neuron& neuron) {
  static_assert(Text::kVariables <= kMaxVariables);
  const auto k = UnpackConstants<Text, double>(folded.data());
  StateOf<Text, double> state{};
  std::copy_n(neuron.state.begin(), state.size(), state.begin());
  Integrate<Text>(k, state, neuron.current, RateSource<RateMethod::kExact, double>());
  const double voltage_before_reset = state[0];
  const bool fired = Text::Fire(k, neuron.state[0], state);
  std::ranges::copy(state, neuron.state.begin());
  return {fired, voltage_before_reset};
}

template <class Text>
void ReferenceRates(const FoldedConstants& folded, double voltage, std::span<double> out) {
  if constexpr (Text::kRates > 0) {
    const auto k = UnpackConstants<Text, double>(folded.data());
    std::ranges::copy(Text::template Rates<LibraryMath>(k, voltage), out.begin());
  }
}

// Only the cost of an exponential depends on the precision.
template <class Text, RateMethod kMethod, class Lane = float>
Operations CountStep() {
  using Real = Counted<Lane>;
  const std::vector<Lane> table(Text::kRates * kTablePoints);
  Operations operations;
  StateOf<Text, Real> state;
  state.fill(Real(&operations));
  Step<Text>(ConstantsOf<Text, Real>{}, state, Real(&operations),
             RateSource<kMethod, Lane>{table.data()});
  return operations;
}

template <class Text>
Operations CountOperations(RateMethod method, Precision precision) {
  using enum RateMethod;
  const bool single = precision == Precision::kFloat32;
  if constexpr (kHasReducedForm<Text>) {
    using Reduced = typename Text::Reduced;
    if (method == kReduced)
      return single ? CountStep<Reduced, kReduced>() : CountStep<Reduced, kReduced, double>();
  }
  if (method == kFastMath)
    return single ? CountStep<Text, kFastMath>() : CountStep<Text, kFastMath, double>();
  if (method == kSharedExp) return CountStep<Text, kSharedExp>();
  if (method == kTable) return CountStep<Text, kTable>();
  if (method == kPiecewise) return CountStep<Text, kPiecewise>();
  return method == kPacked ? CountStep<Text, kPacked>() : CountStep<Text, kExact>();
}

template <class Reduced>
Form Reduce(const Parameters& parameters) {
  Form form{FoldParameters<Reduced>(parameters)};
  std::ranges::copy(Reduced::Units(parameters.dt_ms, parameters.values), form.units.begin());
  if constexpr (requires { &Reduced::RangeMv; })
    form.range_mv = Reduced::RangeMv(parameters.values);
  return form;
}

template <class Text>
Model DescribeModel(std::span<const Neuron> settled_pool) {
  Model model{Text::Facts(), kTraitsOf<Text>};
  model.fold = &FoldParameters<Text>;
  if constexpr (kHasReducedForm<Text>) model.reduce = &Reduce<typename Text::Reduced>;
  model.step = &ReferenceStep<Text>;
  model.rates = &ReferenceRates<Text>;
  model.count = &CountOperations<Text>;
  model.settled_pool = settled_pool;
  return model;
}

}  // namespace spikebench
