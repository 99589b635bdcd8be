#include "tool/verdict/across_layouts.h"

#include <algorithm>
#include <cmath>

namespace spikebench {
namespace {

template <size_t kGroups>
std::array<std::vector<double>, kGroups> ByLayout(const std::vector<PairInLayout>& pairs) {
  std::array<std::vector<double>, kGroups> groups;
  for (const PairInLayout& pair : pairs) groups[pair.layout % kGroups].push_back(pair.log_ratio);
  return groups;
}

// Code that has moved by 16 bytes takes its neighbour's alignment in each layout. That cancels in
// the mean of one pair of each alignment.
std::vector<double> MeansOverAlignments(const std::vector<PairInLayout>& pairs) {
  const auto groups = ByLayout<kAlignments>(pairs);
  std::vector<double> means(std::ranges::min(groups, {}, &std::vector<double>::size).size());
  for (size_t i = 0; i < means.size(); ++i) {
    for (const std::vector<double>& group : groups) means[i] += group[i] / kAlignments;
  }
  return means;
}

// The layouts form two sets that each have every alignment. This is the change in the set that has
// less of it in that direction.
double LeastChange(const std::vector<PairInLayout>& pairs, double direction) {
  const auto groups = ByLayout<kLinkLayouts>(pairs);
  double least = HUGE_VAL;
  for (size_t first = 0; first < kLinkLayouts; first += kAlignments) {
    std::vector<double> medians;
    for (const std::vector<double>& group : std::span(groups).subspan(first, kAlignments)) {
      if (!group.empty()) medians.push_back(Median(group));
    }
    if (!medians.empty()) least = std::min(least, direction * Mean(medians));
  }
  return least;
}

// Returns whether the test has found a change that does not hold, which it then takes back.
bool TakeBackLuck(TestResult& test, const std::vector<PairInLayout>& pairs, double threshold) {
  const Change change = Classify(test.ratio, threshold);
  if (change != Change::kSlower && change != Change::kFaster) return false;
  const double direction = change == Change::kSlower ? 1 : -1;
  const double least = LeastChange(pairs, direction);
  if (least > std::log1p(threshold / 2)) return false;
  const double value = std::exp(direction * least);
  test.ratio = {value, std::min({test.ratio.low, value, 1.0}),
                std::max({test.ratio.high, value, 1.0})};
  test.depends_on_layout = true;
  return true;
}

}  // namespace

TestResult TestAcrossLayouts(const std::vector<PairInLayout>& pairs, TestRules rules) {
  rules.error_share /= 2;
  std::vector<double> log_ratios;
  for (const PairInLayout& pair : pairs) log_ratios.push_back(pair.log_ratio);
  TestResult of_pairs = TestInSequence(log_ratios, rules);
  if (TakeBackLuck(of_pairs, pairs, rules.threshold)) of_pairs.is_open = true;
  const std::vector<double> means = MeansOverAlignments(pairs);
  if (!of_pairs.is_open || means.size() < rules.fewest_pairs) return of_pairs;
  TestResult of_means = TestInSequence(means, rules);
  TakeBackLuck(of_means, pairs, rules.threshold);
  if (!of_means.is_open) return of_means;
  // If the time ends now, either may still decide.
  if (Classify(of_pairs.ratio, rules.threshold) == Change::kInconclusive &&
      Classify(of_means.ratio, rules.threshold) != Change::kInconclusive)
    of_pairs.ratio = of_means.ratio;
  return of_pairs;
}

}  // namespace spikebench
