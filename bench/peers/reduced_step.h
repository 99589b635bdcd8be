// The suite's own reduced form on plain numbers, for the compiler to vectorise.
#pragma once

#include "kernels/number.h"

namespace spikebench {

inline float AddToExponent(float x, float shifted) {
  return std::bit_cast<float>(std::bit_cast<uint32_t>(x) +
                              (std::bit_cast<uint32_t>(shifted) << 23));
}

}  // namespace spikebench

#include "kernels/describe_model.h"
#include "kernels/layout.h"

namespace spikebench {

using PeerText = SPIKEBENCH_MODEL;

inline const Form kPeerForm = Reduce<PeerText::Reduced>(
    {PeerText::Facts().dt_ms, PeerText::Facts().parameter_sets.front().values});

template <class Real, class Text = PeerText::Reduced>
class ReducedStep {
 public:
  SPIKEBENCH_INLINE bool operator()(Real& a, Real& b, Real& c, Real& d, Real input) const {
    StateOf<Text, Real> state{a, b};
    if constexpr (Text::kVariables == 4) state = {a, b, c, d};
    const bool fired =
        Step<Text>(constants_, state, input, RateSource<RateMethod::kReduced, Real>());
    a = state[0];
    b = state[1];
    if constexpr (Text::kVariables == 4) {
      c = state[2];
      d = state[3];
    }
    return fired;
  }

 private:
  ConstantsOf<Text, Real> constants_ =
      UnpackConstants<Text, Real>(Narrow<Real>(kPeerForm.constants).data());
};

// Gives the zero and then the scale of each field.
extern "C" inline __attribute__((used)) const void* FieldUnits() { return kPeerForm.units.data(); }

}  // namespace spikebench
