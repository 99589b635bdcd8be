#include "support/statistics.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>

namespace spikebench {
namespace {

// How many of the smallest values of the signed-rank sum have at most `tail` of the probability.
size_t RanksToCut(size_t pairs, double tail) {
  constexpr size_t kMostPairsCountedExactly = 100;
  const auto n = static_cast<double>(pairs);
  if (pairs > kMostPairsCountedExactly) {
    // The normal approximation has heavier tails, so it errs towards a wider interval.
    const double deviation = std::sqrt(n * (n + 1) * (2 * n + 1) / 24);
    return static_cast<size_t>(
        std::max(0.0, n * (n + 1) / 4 - NormalCriticalValue(tail) * deviation));
  }
  std::vector<double> chance(pairs * (pairs + 1) / 4 + 1);
  chance[0] = std::exp2(-n);
  for (size_t rank = 1; rank <= pairs; ++rank) {
    for (size_t sum = chance.size() - 1; sum >= rank; --sum) chance[sum] += chance[sum - rank];
  }
  size_t cut = 0;
  for (double total = chance[0]; total <= tail && cut + 1 < chance.size();) total += chance[++cut];
  return cut;
}

}  // namespace

Ratio SignedRankInterval(const std::vector<double>& log_ratios, double tail) {
  std::vector<double> means;
  for (size_t i = 0; i < log_ratios.size(); ++i) {
    for (size_t j = 0; j <= i; ++j) means.push_back((log_ratios[i] + log_ratios[j]) / 2);
  }
  const double ratio = std::exp(Median(means));
  const auto cut = static_cast<std::ptrdiff_t>(RanksToCut(log_ratios.size(), tail));
  if (cut == 0) return {ratio, 0, std::numeric_limits<double>::infinity()};
  const auto ranked = [&](std::vector<double>::iterator place) {
    std::ranges::nth_element(means, place);
    return std::exp(*place);
  };
  return {ratio, ranked(means.begin() + cut - 1), ranked(means.end() - cut)};
}

double Mean(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

double Median(const std::vector<double>& values) { return Quantile(values, 0.5); }

double Minimum(const std::vector<double>& values) { return std::ranges::min(values); }

double Quantile(std::vector<double> values, double share) {
  const double position = share * static_cast<double>(values.size() - 1);
  const auto below = values.begin() + static_cast<std::ptrdiff_t>(position);
  std::ranges::nth_element(values, below);
  const double fraction = position - std::floor(position);
  if (fraction == 0) return *below;
  return std::lerp(*below, *std::min_element(below + 1, values.end()), fraction);
}

double StandardDeviation(const std::vector<double>& values) {
  if (values.size() < 2) return 0;
  const double mean = Mean(values);
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return std::sqrt(squares / static_cast<double>(values.size() - 1));
}

double RobustDeviation(const std::vector<double>& values) {
  const double median = Median(values);
  std::vector<double> distances = values;
  for (double& value : distances) value = std::abs(value - median);
  return 1.4826 * Median(distances);
}

std::vector<double> Logarithms(std::vector<double> values) {
  for (double& value : values) value = std::log(value);
  return values;
}

double MarginOfError(const std::vector<double>& values) {
  // Enough values tell an outlier from the noise. Their median then varies 1.25 times as much as
  // their mean would.
  const double deviation =
      values.size() < 8 ? StandardDeviation(values) : 1.25 * RobustDeviation(values);
  const auto count = static_cast<double>(values.size());
  const double x = 1 / (count - 1);
  const double students_t = 1.96 + x * (2.37 + x * (2.8 + x * 3.6));  // Within 1% of the tables.
  return students_t * deviation / std::sqrt(count);
}

double NormalCriticalValue(double tail) {
  double low = -40;
  double high = 40;
  while (high - low > 1e-9) {
    const double middle = (low + high) / 2;
    (std::erfc(middle / std::numbers::sqrt2) / 2 > tail ? low : high) = middle;
  }
  return low;
}

}  // namespace spikebench
