#pragma once

#include <vector>

namespace spikebench {

using Statistic = double (*)(const std::vector<double>&);

// All of these need at least one value.
double Mean(const std::vector<double>& values);
double Median(const std::vector<double>& values);
double Minimum(const std::vector<double>& values);

// Interpolates between the sorted values; `share` is from 0 to 1.
double Quantile(std::vector<double> values, double share);

// 0 for a single value.
double StandardDeviation(const std::vector<double>& values);

// The median absolute deviation, scaled to match the standard deviation of normal noise.
double RobustDeviation(const std::vector<double>& values);

std::vector<double> Logarithms(std::vector<double> values);

// Half the width of a 95% interval for the middle of at least three values.
double MarginOfError(const std::vector<double>& values);

// The ratio of two times or two speeds, with its confidence interval.
struct Ratio {
  double value = 1;
  double low = 1;
  double high = 1;
};

// The Hodges-Lehmann estimate with the interval of Wilcoxon's signed-rank test, which misses on
// each side with a probability of at most `tail`. Too few pairs give the interval from 0 to
// infinity.
Ratio SignedRankInterval(const std::vector<double>& log_ratios, double tail);

// The z that normal noise exceeds with probability `tail`.
double NormalCriticalValue(double tail);

}  // namespace spikebench
