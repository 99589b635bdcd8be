#include "tool/verdict/shards.h"

#include <fmt/format.h>

#include <algorithm>

#include "support/text.h"
#include "tool/plan/policy_file.h"
#include "tool/verdict/row_state.h"

namespace spikebench {
namespace {

// Empty if the two are parts of one run.
std::string HowItDiffers(const Plan& plan, const Plan& usual) {
  const auto identity = [](const Row& row) { return std::tie(row.Name(), row.part, row.shard); };
  if (plan.shard.count != usual.shard.count) return "has another number of shards";
  if (plan.subject != usual.subject) return "is from other commits or programs";
  if (!HaveSameRules(plan.policy, usual.policy)) return "has another policy or selection";
  if (!std::ranges::equal(plan.parts, usual.parts, {}, &Part::name, &Part::name) ||
      !std::ranges::equal(plan.rows, usual.rows, {}, identity, identity))
    return "has other benchmarks";
  const bool is_alike =
      std::ranges::equal(plan.parts, usual.parts, {}, &Part::not_comparable, &Part::not_comparable);
  return is_alike ? "" : "has another baseline";
}

// A shard also runs the benchmarks that come before its own, and a failure counts wherever it came.
void TakeRows(RecordedRun& all, const RecordedRun& shard) {
  const auto has_failed = [](const RecordedRun& run, size_t row) {
    return Assess(run.plan.rows[row], run.log.rows[row], run.plan.policy).HasFailed();
  };
  for (size_t i = 0; i < all.plan.rows.size(); ++i) {
    const bool is_own = shard.plan.rows[i].shard == shard.plan.shard.number;
    if (is_own ? !has_failed(shard, i) && has_failed(all, i)
               : !has_failed(shard, i) || has_failed(all, i))
      continue;
    all.plan.rows[i] = shard.plan.rows[i];
    all.log.rows[i] = shard.log.rows[i];
  }
  all.log.diagnoses.insert(shard.log.diagnoses.begin(), shard.log.diagnoses.end());
  for (const auto lines :
       {&Plan::gaps, &Plan::doubts, &Plan::failures, &Plan::warnings, &Plan::notes}) {
    for (const std::string& line : shard.plan.*lines) AddOnce(all.plan.*lines, line);
  }
}

}  // namespace

RecordedRun MergeShards(const std::vector<Shard>& shards) {
  const Shard& usual = *std::ranges::max_element(shards, {}, [&](const Shard& one) {
    return std::ranges::count_if(shards, [&](const Shard& other) {
      return HowItDiffers(other.run.plan, one.run.plan).empty();
    });
  });
  RecordedRun all = usual.run;
  std::vector<std::string>& gaps = all.plan.gaps;
  const size_t count = all.plan.shard.count;
  std::map<size_t, std::string> sources;
  for (const Shard& shard : shards) {
    const ShardId& id = shard.run.plan.shard;
    const std::string name = fmt::format("shard {} of {}", id.number, id.count);
    if (const std::string how = HowItDiffers(shard.run.plan, usual.run.plan); !how.empty()) {
      gaps.push_back(
          fmt::format("{} in {} {} than that in {}", name, shard.source, how, usual.source));
    } else if (const auto [first, is_new] = sources.emplace(id.number, shard.source); !is_new) {
      gaps.push_back(
          fmt::format("{} is given twice, in {} and {}", name, first->second, shard.source));
    } else {
      TakeRows(all, shard.run);
    }
  }
  std::vector<std::string> lost;
  for (size_t number = 1; number <= count; ++number) {
    if (!sources.contains(number)) lost.push_back(std::to_string(number));
  }
  if (lost.size() == 1) gaps.push_back(fmt::format("shard {} of {} is missing", lost[0], count));
  if (lost.size() > 1)
    gaps.push_back(fmt::format("shards {} of {} are missing", Join(lost, ", "), count));
  for (Row& row : all.plan.rows) row.shard = 1;
  all.plan.shard = {};
  if (!gaps.empty())
    AddOnce(all.plan.notes, "To decide it, merge every shard of one run, each once.");
  return all;
}

}  // namespace spikebench
