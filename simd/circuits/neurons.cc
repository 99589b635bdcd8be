// Compiles one circuit's neurons for every instruction set.
#include <cstring>
#include <limits>

#include "simd/circuits/neuron_pass.h"

#include "kernels/model_text.h"
#include "simd/targets.h"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/circuits/neurons.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
#include <hwy/contrib/math/math-inl.h>

HWY_BEFORE_NAMESPACE();
namespace spikebench::HWY_NAMESPACE {
#include "simd/vector.inc"
#include "kernels/model_text.inc"
// clang-format on

template <class V, class Sum>
SPIKEBENCH_INLINE V LoadSums(const Sum* sums) {
  using Tag = typename V::Tag;
  const hn::Rebind<Sum, Tag> narrow;
  V result;
  for (auto& part : result.part) {
    const auto loaded = hn::Load(narrow, sums);
    if constexpr (std::is_same_v<Sum, typename V::Lane>) {
      part = loaded;
    } else if constexpr (std::is_same_v<Sum, float>) {
      part = hn::PromoteTo(Tag(), loaded);
    } else if constexpr (kIsFloat32<V>) {
      part = hn::ConvertTo(Tag(), hn::PromoteTo(hn::Rebind<int32_t, Tag>(), loaded));
    } else {
      part = hn::PromoteTo(Tag(), hn::PromoteTo(hn::Rebind<int32_t, Tag>(), loaded));
    }
    sums += V::kPartLanes;
  }
  return result;
}

template <class Text, class Lane, class Sum>
SPIKEBENCH_FLATTEN size_t PassOverNeurons(const simd::NeuronPass<Lane, Sum>& shared) {
  // The fewer the variables, the more vectors fit in the registers side by side.
  using V = Vectors<Lane, Text::kVariables == 1 ? 4 : 2>;
  const simd::NeuronPass<Lane, Sum> pass = shared;  // A copy, which no store can alias.
  const auto k = UnpackConstants<Text, V>(pass.constants);
  const V step(pass.step);
  Lane* const active_from = pass.values + Text::kVariables * pass.stride;
  for (size_t first = 0; first < pass.neurons; first += V::kLanes) {
    StateOf<Text, V> state;
    SPIKEBENCH_UNROLL
    for (size_t i = 0; i < Text::kVariables; ++i)
      state[i] = V::Load(pass.values + i * pass.stride + first);
    const auto fired = StepInCircuit<Text, PolynomialMath>(
        k, state, V::Load(active_from + first) <= step, LoadSums<V>(pass.excitatory + first),
        LoadSums<V>(pass.inhibitory + first));
    SPIKEBENCH_UNROLL
    for (size_t i = 0; i < Text::kVariables; ++i)
      state[i].Store(pass.values + i * pass.stride + first);
    StoreSpikes(fired, reinterpret_cast<uint8_t*>(pass.spike_bits) + first / 8, first % 8);
  }
  size_t count = 0;
  for (uint32_t first = 0; first < pass.neurons; first += 64) {
    for (uint64_t bits = pass.spike_bits[first / 64]; bits != 0; bits &= bits - 1)
      pass.fired[count++] = first + static_cast<uint32_t>(std::countr_zero(bits));
  }
  const auto one = UnpackConstants<Text, Lane>(pass.constants);
  for (uint32_t& neuron : std::span(pass.fired, count)) {
    StateOf<Text, Lane> state;
    for (size_t i = 0; i < Text::kVariables; ++i) state[i] = pass.values[i * pass.stride + neuron];
    Text::Reset(one, state);
    for (size_t i = 0; i < Text::kVariables; ++i) pass.values[i * pass.stride + neuron] = state[i];
    active_from[neuron] = pass.active_again;
    neuron += pass.first_neuron;
  }
  return count;
}

// Without `static`, newer compilers would link all circuits to one circuit's copy.
template <class Lane>
static constexpr simd::NeuronLoops<Lane> kNeuronLoops{
    hn::MaxLanes(hn::ScalableTag<Lane>()), &PassOverNeurons<SPIKEBENCH_MODEL, Lane, uint16_t>,
    &PassOverNeurons<SPIKEBENCH_MODEL, Lane, float>};

}  // namespace spikebench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace spikebench {
namespace {

template <class Real>
simd::NeuronLoops<Real> LoopsFor(int64_t target) {
  return SPIKEBENCH_FOR_TARGET(target, kNeuronLoops<Real>);
}

}  // namespace

template <>
std::vector<CircuitRecord> SimdCircuitLadder<SPIKEBENCH_MODEL>(const Circuit& circuit) {
  return simd::CircuitLadder(circuit, &LoopsFor<float>, &LoopsFor<double>);
}

}  // namespace spikebench
#endif
