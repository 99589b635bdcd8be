#include "tool/verdict/by_counts.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "support/text.h"

namespace spikebench {
namespace {

constexpr double kLeastGrowthOfACause = 0.005;  // As a share of all the base's instructions.
constexpr size_t kMostCauses = 10;
constexpr std::string_view kNoCount = "no count: ";

// Work that only moved from one function to another, as by inlining, is no cause.
Diagnosis GrowthOf(const InstructionCount& base, const InstructionCount& now) {
  Diagnosis diagnosis{base.instructions, now.instructions};
  const double least = kLeastGrowthOfACause * base.instructions;
  if (now.instructions - base.instructions < least) return diagnosis;
  for (const auto& [function, own] : now.functions) {
    const auto before = base.functions.find(function);
    const Cause cause{function, before == base.functions.end() ? 0 : before->second, own};
    if (own - cause.base_instructions >= least) diagnosis.causes.push_back(cause);
  }
  std::ranges::sort(diagnosis.causes, {},
                    [](const Cause& c) { return c.base_instructions - c.new_instructions; });
  diagnosis.causes.resize(std::min(diagnosis.causes.size(), kMostCauses));
  return diagnosis;
}

}  // namespace

std::string FormatCount(double count) {
  for (const auto& [unit, size] : {std::pair("G", 1e9), {"M", 1e6}, {"k", 1e3}}) {
    if (count >= 10 * size) return fmt::format("{:.4g} {}", count / size, unit);
  }
  return fmt::format("{:.{}f}", count,
                     count == std::floor(count) || count >= 100 ? 0 : (count < 1 ? 2 : 1));
}

Estimate EstimateByCounts(const InstructionCount& base, const InstructionCount& now) {
  Estimate estimate{.method = Method::kCounts, .usual_threshold = kCountsThreshold};
  if (!base.absence.empty() || !now.absence.empty()) {
    estimate.note = std::string(kNoCount) + (base.absence.empty() ? now.absence : base.absence);
    if (base.absence.empty()) estimate.diagnosis.base_instructions = base.instructions;
    return estimate;
  }
  const double ratio = now.instructions / base.instructions;
  estimate.ratio = {ratio, ratio, ratio};
  estimate.diagnosis = GrowthOf(base, now);
  // More registers or shared memory may cost nothing, so they are shown and do not fail.
  for (const auto& [resource, amount] : now.resources) {
    estimate.diagnosis.unit = "an update";
    const double before = base.resources.contains(resource) ? base.resources.at(resource) : amount;
    if (before == amount) continue;
    estimate.counter_changes.push_back(
        {resource, before, amount, true, resource == "spills" && amount > before});
  }
  return estimate;
}

std::string DescribeMisses(const InstructionCount* base, const InstructionCount& now) {
  std::vector<std::string> misses;
  for (const auto& [name, kind] : {std::pair("first-level cache", &InstructionCount::cache_misses),
                                   {"last-level cache", &InstructionCount::memory_misses},
                                   {"branch", &InstructionCount::branch_misses}}) {
    misses.push_back(fmt::format("{} {}{}", name,
                                 base == nullptr ? "" : FormatCount(base->*kind) + " -> ",
                                 FormatCount(now.*kind)));
  }
  return "Simulated misses in an iteration: " + Join(misses, ", ") + ".";
}

Diagnosis Diagnose(const InstructionCount& base, const InstructionCount& now, double time_ratio) {
  if (!base.absence.empty() || !now.absence.empty()) {
    return {.why = {fmt::format("Its instructions were not counted, as {}.",
                                base.absence.empty() ? now.absence : base.absence)}};
  }
  Diagnosis diagnosis = GrowthOf(base, now);
  if (now.instructions / base.instructions - 1 >= (time_ratio - 1) / 2 && !diagnosis.causes.empty())
    return diagnosis;
  diagnosis.why.emplace_back(diagnosis.causes.empty()
                                 ? "No function's instructions grew enough to explain it."
                                 : "Its instructions grew much less than its time.");
  diagnosis.why.push_back(DescribeMisses(&base, now));
  diagnosis.why.emplace_back(
      "If those did not grow either, it may wait longer, use slower instructions, or be code that "
      "has only moved. To rule "
      "the last out, align both builds with -falign-functions=64 -falign-loops=32.");
  return diagnosis;
}

std::vector<std::string> DescribeLimitsOfCounts(const Comparison& comparison) {
  size_t counted = 0;
  std::map<std::string, std::vector<std::string>> uncounted;
  for (const Finding& finding : comparison.findings) {
    if (finding.method != Method::kCounts) continue;
    counted += finding.ratio ? 1 : 0;
    if (LacksACount(finding))
      uncounted[finding.note.substr(kNoCount.size())].push_back(finding.name);
  }
  std::vector<std::string> lines;
  if (counted > 0) {
    lines.push_back(fmt::format(
        "Instructions were compared for {}. Counts cannot see cache misses, stalls or waiting.",
        CountOf(counted, "benchmark")));
  }
  for (const auto& [reason, names] : uncounted) {
    constexpr size_t kNamed = 3;
    const std::string more =
        names.size() > kNamed ? fmt::format(" and {} more", names.size() - kNamed) : "";
    lines.push_back(fmt::format(
        "No count ({}): {}{}.", reason,
        Join(
            {names.begin(), names.begin() + static_cast<ptrdiff_t>(std::min(names.size(), kNamed))},
            ", "),
        more));
  }
  return lines;
}

}  // namespace spikebench
