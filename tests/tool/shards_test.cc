#include "tool/verdict/shards.h"

#include <gmock/gmock.h>

#include "tests/tool/made_up_run.h"
#include "tool/render/phrases.h"

namespace spikebench {
namespace {

using testing::HasSubstr;

constexpr size_t kRows = 10;

Shard ShardOf(
    size_t number,
    const Behaviour& behaviour = [](size_t, size_t, const SamplingMode&) { return 10; }) {
  const Plan plan = MadeUpPlan(kRows, {.shard = {number, 3}});
  return {"folder" + std::to_string(number), {plan, MadeUpLog(plan, behaviour)}};
}

Comparison Merged(const std::vector<Shard>& shards) {
  const RecordedRun run = MergeShards(shards);
  return Judge(run.plan, run.log);
}

TEST(Shards, HaveEachRowOnceAndEqualPartsOfTheErrorRate) {
  std::vector<int> owners(kRows);
  for (const size_t number : {1U, 2U, 3U}) {
    const Plan plan = MadeUpPlan(kRows, {.shard = {number, 3}});
    double error = 0;
    for (size_t row = 0; row < kRows; ++row) {
      owners[row] += plan.rows[row].is_judged ? 1 : 0;
      error += plan.rows[row].is_judged ? plan.rows[row].error_share : 0;
    }
    EXPECT_NEAR(error, 0.01 / 3, 1e-12);
    EXPECT_THAT(std::ranges::count(plan.rows, true, &Row::is_judged), testing::AnyOf(3, 4));
  }
  EXPECT_THAT(owners, testing::Each(1));
}

TEST(Shards, TogetherGiveOneVerdict) {
  EXPECT_EQ(Headline(Merged({ShardOf(3), ShardOf(1), ShardOf(2)})), "Pass: 10 same.");
  const auto slower = [](size_t row, size_t side, const SamplingMode&) {
    return row == 4 && side == 1 ? 12 : 10;
  };
  EXPECT_EQ(Headline(Merged({ShardOf(1, slower), ShardOf(2, slower), ShardOf(3, slower)})),
            "Regression: 1 slower, 9 same.");
}

TEST(Shards, OneThatIsLostOrGivenTwiceOrFromAnotherRunIsNamedAndNeverPasses) {
  const auto expect = [](const std::vector<Shard>& shards, const std::string& words) {
    EXPECT_THAT(Headline(Merged(shards)),
                testing::AllOf(testing::StartsWith("Undecided"), HasSubstr(words)));
  };
  expect({ShardOf(1), ShardOf(3)}, "shard 2 of 3 is missing");
  expect({ShardOf(1), ShardOf(2), ShardOf(3), ShardOf(2)}, "shard 2 of 3 is given twice");
  std::vector<Shard> shards = {ShardOf(1), ShardOf(2), ShardOf(3)};
  shards[0].run.plan.subject = "another";
  expect(shards, "shard 1 of 3 in folder1 is from other commits");
  shards[0] = ShardOf(1);
  shards[0].run.plan.policy.threshold = 0.5;
  expect(shards, "has another policy");
  shards[0] = ShardOf(1);
  shards[0].run.plan.parts[0].not_comparable = "there is no baseline";
  expect(shards, "has another baseline");
}

TEST(Shards, AFailureCountsInWhicheverShardItCame) {
  for (size_t failing = 0; failing < kRows; ++failing) {
    const Shard first = ShardOf(1, [&](size_t row, size_t side, const SamplingMode&) {
      return row == failing && side == 1 ? std::nullopt : std::optional(10.0);
    });
    EXPECT_EQ(Headline(Merged({first, ShardOf(2), ShardOf(3)})), "Regression: 1 failed, 9 same.");
    EXPECT_EQ(Headline(Merged({ShardOf(3), ShardOf(2), first})), "Regression: 1 failed, 9 same.");
  }
}

}  // namespace
}  // namespace spikebench
