// Runs a model's text over the number type that writes OpenCL C.
#include <fmt/format.h>

#include "kernels/model_text.h"
#include "opencl/design.h"
#include "opencl/tape.h"

namespace spikebench::opencl {
namespace {

using Text = SPIKEBENCH_MODEL;

// A texel holds four rates, and the sampler interpolates between two texels of a row.
struct ImageRates {
  using Math = LibraryMath;

  template <class Model, class Real>
  [[nodiscard]] std::array<Real, Model::kRates> At(const ConstantsOf<Model, Real>& /*k*/,
                                                   const Real& v) const {
    const Real position = Clamp(v * Real(kTablePointsPerMv) + Real(kTablePointOfZeroMv), Real(0.0),
                                Real(kTableLastPosition));
    std::array<Real, Model::kRates> rates;
    for (size_t i = 0; i < rates.size(); ++i) {
      const std::string read = fmt::format(
          "read_imagef(table, kLinear, (float2)({} + 0.5f, {}.5f))", position.Name(), i / 4);
      rates[i] = v.Then(fmt::format("{}.s{}", v.Then(read, "float4").Name(), i % 4));
    }
    return rates;
  }
};

template <class Real, size_t... kIndex>
ConstantsOf<Text, Real> NamedConstants(Tape& tape, std::index_sequence<kIndex...> /*fields*/) {
  return {Real(&tape, tape.Name(fmt::format("k[{}]", kIndex)))...};
}

template <class Lane, class Source>
std::string Write() {
  using Real = Written<Lane>;
  Tape tape;
  const auto k = NamedConstants<Real>(tape, std::make_index_sequence<kConstantCount<Text>>());
  StateOf<Text, Real> state;
  for (size_t i = 0; i < state.size(); ++i)
    state[i] = {&tape, tape.Name(fmt::format("state[{}]", i))};
  const Real fired = Step<Text>(k, state, Real(&tape, "current"), Source());
  std::string stores;
  for (size_t i = 0; i < state.size(); ++i) {
    stores += fmt::format("  state[{}] = {};\n", i, state[i].Name());
  }
  return tape.Statements() + stores + "  return " + fired.Name() + ";\n";
}

template <class Lane>
std::string WriteFor(const Design& design) {
  if (design.rates == RateMethod::kExact)
    return Write<Lane, RateSource<RateMethod::kExact, Lane>>();
  if (design.rates == RateMethod::kFastMath) {
    return Write<Lane, RateSource<RateMethod::kFastMath, Lane>>();
  }
  if (design.route == Route::kImage) return Write<Lane, ImageRates>();
  return Write<Lane, RateSource<RateMethod::kTable, Lane, PolynomialMath, TablePlace>>();
}

}  // namespace

template <>
std::string WriteStep<Text>(const Design& design) {
  return design.precision == Precision::kFloat32 ? WriteFor<float>(design)
                                                 : WriteFor<double>(design);
}

}  // namespace spikebench::opencl
