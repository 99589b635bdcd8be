#include "tool/verdict/agreement.h"

#include <algorithm>
#include <cmath>

#include "support/statistics.h"

namespace spikebench {
namespace {

constexpr double kMostTolerance = 0.15;
constexpr double kLevelTolerance = 2;  // A shared machine alone can nearly double a time.

template <class Measure>
bool AllBeyond(std::span<const Pair> usual, std::span<const Pair> others, const Measure& measure,
               double least, double most) {
  std::vector<double> values;
  for (const Pair& pair : usual) values.push_back(measure(pair));
  const double middle = Median(values);
  const double tolerance = std::clamp(3 * RobustDeviation(values), std::min(least, most), most);
  return std::ranges::all_of(
             others, [&](const Pair& pair) { return measure(pair) > middle + tolerance; }) ||
         std::ranges::all_of(others,
                             [&](const Pair& pair) { return measure(pair) < middle - tolerance; });
}

}  // namespace

bool AllDepart(std::span<const Pair> usual, std::span<const Pair> others,
               const std::vector<Figure>& figures, double least_tolerance) {
  return std::ranges::any_of(figures, [&](const Figure& figure) {
    const auto ratio = [&](const Pair& pair) { return LogRatio(pair.samples, figure); };
    const auto level_departs = [&](size_t side) {
      const auto level = [&](const Pair& pair) {
        return std::log(std::max(CostOf(pair.samples[side], figure), 1e-3));
      };
      return AllBeyond(usual, others, level, std::log(kLevelTolerance), std::log(kLevelTolerance));
    };
    return AllBeyond(usual, others, ratio, std::log1p(least_tolerance),
                     std::log1p(kMostTolerance)) ||
           level_departs(0) || level_departs(1);
  });
}

}  // namespace spikebench
