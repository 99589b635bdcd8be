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

  static Layout ArrayOfStructs(size_t variables) { return {variables, variables + 1, 1}; }
  static Layout StructOfArrays(size_t variables, size_t length) { return {variables, 1, length}; }

  [[nodiscard]] size_t Index(size_t neuron, size_t field) const {
    return neuron * neuron_stride + field * field_stride;
  }

  template <class Real>
  void Store(std::span<const Neuron> neurons, Real* values) const {
    for (size_t i = 0; i < neurons.size(); ++i) {
      for (size_t field = 0; field < variables; ++field) {
        values[Index(i, field)] = static_cast<Real>(neurons[i].state[field]);
      }
      values[Index(i, variables)] = static_cast<Real>(neurons[i].current);
    }
  }

  template <class Real>
  void Load(const Real* values, std::span<Neuron> neurons) const {
    for (size_t i = 0; i < neurons.size(); ++i) {
      neurons[i] = {.current = static_cast<double>(values[Index(i, variables)])};
      for (size_t field = 0; field < variables; ++field) {
        neurons[i].state[field] = static_cast<double>(values[Index(i, field)]);
      }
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
