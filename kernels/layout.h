#pragma once

#include <algorithm>
#include <span>

#include "kernels/model.h"

namespace spikebench {

// Where a population's values lie in one flat array. The fields are the state variables, then the
// current.
struct Layout {
  size_t variables = 0;
  size_t neuron_stride = 0;
  size_t field_stride = 0;
  Units units{};

  static Layout ArrayOfStructs(size_t variables) { return {variables, variables + 1, 1}; }
  static Layout StructOfArrays(size_t variables, size_t length, const Units& units = {}) {
    return {variables, 1, length, units};
  }

  template <class Real>
  [[nodiscard]] Real Stored(size_t field, double value) const {
    return static_cast<Real>(units[field].Of(value));
  }

  [[nodiscard]] size_t Index(size_t neuron, size_t field) const {
    return neuron * neuron_stride + field * field_stride;
  }

  template <class Real>
  void Store(std::span<const Neuron> neurons, Real* values) const {
    for (size_t i = 0; i < neurons.size(); ++i) {
      for (size_t field = 0; field < variables; ++field) {
        values[Index(i, field)] = Stored<Real>(field, neurons[i].state[field]);
      }
      values[Index(i, variables)] = Stored<Real>(variables, neurons[i].current);
    }
  }

  template <class Real>
  void Load(const Real* values, std::span<Neuron> neurons) const {
    const auto value = [&](size_t neuron, size_t field) {
      return units[field].ValueOf(static_cast<double>(values[Index(neuron, field)]));
    };
    for (size_t i = 0; i < neurons.size(); ++i) {
      neurons[i] = {.current = value(i, variables)};
      for (size_t field = 0; field < variables; ++field) neurons[i].state[field] = value(i, field);
    }
  }
};

template <class Real>
std::array<Real, kMaxConstants> Narrow(const FoldedConstants& constants) {
  std::array<Real, kMaxConstants> narrow{};
  std::ranges::transform(constants, narrow.begin(), [](double x) { return static_cast<Real>(x); });
  return narrow;
}

}  // namespace spikebench
