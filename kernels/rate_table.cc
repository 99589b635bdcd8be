#include "kernels/rate_table.h"

#include <cmath>

namespace spikebench {
namespace {

std::vector<double> RatesAt(const Model& model, const FoldedConstants& constants, double voltage) {
  std::vector<double> rates(model.rate_count);
  model.rates(constants, voltage, rates);
  return rates;
}

std::vector<double> Points(const Model& model, const FoldedConstants& constants) {
  std::vector<double> table(model.rate_count * kTablePoints);
  for (size_t point = 0; point < kTablePoints; ++point) {
    const double voltage = (static_cast<double>(point) - kTablePointOfZeroMv) / kTablePointsPerMv;
    const std::vector<double> rates = RatesAt(model, constants, voltage);
    for (size_t rate = 0; rate < rates.size(); ++rate) {
      table[rate * kTablePoints + point] = rates[rate];
    }
  }
  return table;
}

// Each quadratic passes through its piece's Gauss-Legendre points. Its error then averages to
// nothing as the voltage crosses the piece, so spike times do not drift.
std::vector<double> Pieces(const Model& model, const FoldedConstants& constants) {
  const double offset = std::sqrt(0.6) * kPieceMv / 2;
  std::vector<double> table(model.rate_count * kCoefficientsPerPiece * kPieces);
  for (size_t piece = 0; piece < kPieces; ++piece) {
    const double centre = (static_cast<double>(piece) - kPieceAroundZeroMv) * kPieceMv;
    const std::vector<double> below = RatesAt(model, constants, centre - offset);
    const std::vector<double> middle = RatesAt(model, constants, centre);
    const std::vector<double> above = RatesAt(model, constants, centre + offset);
    for (size_t rate = 0; rate < model.rate_count; ++rate) {
      const double slope = (above[rate] - below[rate]) / (2 * offset);
      const double bend = (above[rate] - 2 * middle[rate] + below[rate]) / (2 * offset * offset);
      double* coefficients = &table[rate * kCoefficientsPerPiece * kPieces + piece];
      coefficients[0] = middle[rate] - (slope - bend * centre) * centre;
      coefficients[kPieces] = slope - 2 * bend * centre;
      coefficients[2 * kPieces] = bend;
    }
  }
  return table;
}

}  // namespace

std::vector<double> TabulateRates(const Model& model, const FoldedConstants& constants,
                                  RateMethod method) {
  if (method == RateMethod::kTable) return Points(model, constants);
  if (method == RateMethod::kPiecewise) return Pieces(model, constants);
  return {};
}

}  // namespace spikebench
