#include "tool/verdict/drift.h"

#include <fmt/format.h>

#include <cmath>

#include "support/text.h"

namespace spikebench {

std::optional<Ratio> DriftOf(const Finding& finding) {
  if (!finding.ratio || finding.ratio->low <= 0 || !std::isfinite(finding.ratio->high))
    return std::nullopt;
  if (finding.has_identical_sides || finding.moved) return finding.saves;
  // The errors of different runs are independent.
  const auto error = [&](double Ratio::* end) {
    return std::exp(std::hypot(std::log(finding.saves.*end / finding.saves.value),
                               std::log((*finding.ratio).*end / finding.ratio->value)));
  };
  const double value = finding.saves.value * finding.ratio->value;
  return Ratio{value, value / error(&Ratio::low), value * error(&Ratio::high)};
}

bool HasDrifted(const Finding& finding) {
  constexpr double kLeastChange = 0.005;
  const std::optional<Ratio> drift = DriftOf(finding);
  return drift && std::abs(finding.saves.value - 1) >= kLeastChange &&
         (drift->low > 1 + kLeastChange || drift->high < 1 - kLeastChange ||
          drift->value > 1 + finding.threshold);
}

std::string DescribeCreep(const Comparison& comparison) {
  size_t count = 0;
  std::pair<double, std::string> worst;
  for (const Finding& finding : comparison.findings) {
    const Ratio drift = HasDrifted(finding) ? DriftOf(finding).value_or(Ratio()) : Ratio();
    if (Classify(drift, finding.threshold) != Change::kSlower) continue;
    ++count;
    worst = std::max(worst, {drift.value, finding.name});
  }
  if (count == 0) return "";
  return fmt::format(
      "Over its saves, the baseline has let {} drift past the threshold. {} is {:.1f}% slower "
      "than when it was first saved.",
      CountOf(count, "benchmark"), worst.second, 100 * (worst.first - 1));
}

}  // namespace spikebench
