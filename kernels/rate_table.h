#pragma once

#include <vector>

#include "kernels/model.h"

namespace spikebench {

// Rates every 0.5 mV from -128 to 128 mV; beyond that a lookup gives the end's value. Six float64
// rows of this length fit in a GPU block's shared memory.
inline constexpr size_t kTablePoints = 513;
inline constexpr double kTablePointsPerMv = 2;
inline constexpr double kTablePointOfZeroMv = 256;
// Just short of the last point, so that the point above a position always exists.
inline constexpr double kTableLastPosition = kTablePoints - 1.001;

// A row of kTablePoints values for each of the model's rates.
template <class Real>
std::vector<Real> MakeRateTable(const Model& model, const FoldedConstants& constants) {
  std::vector<Real> table(model.rate_count * kTablePoints);
  std::vector<double> rates(model.rate_count);
  for (size_t point = 0; point < kTablePoints; ++point) {
    const double voltage = (static_cast<double>(point) - kTablePointOfZeroMv) / kTablePointsPerMv;
    model.rates(constants, voltage, rates);
    for (size_t rate = 0; rate < rates.size(); ++rate) {
      table[rate * kTablePoints + point] = static_cast<Real>(rates[rate]);
    }
  }
  return table;
}

}  // namespace spikebench
