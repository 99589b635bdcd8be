// Layouts, moved code, identical programs and threads on one core, on made-up logs.
#include <gmock/gmock.h>

#include "tests/tool/made_up_run.h"
#include "tool/verdict/across_layouts.h"

namespace spikebench {
namespace {

Change ChangeAcrossLayouts(const std::vector<double>& ratios, double factor = 1) {
  std::vector<PairInLayout> pairs;
  TestResult test;
  for (size_t layout = 0; layout < 400 && test.is_open; ++layout) {
    pairs.push_back({std::log(factor * ratios[layout % ratios.size()]), layout});
    test = TestAcrossLayouts(pairs, {.threshold = 0.03});
  }
  return Classify(test.ratio, 0.03);
}

TEST(Layouts, CodeThatTradesItsAlignmentsIsTheSameAndHidesNoSlowdown) {
  const std::vector<double> shifted = {1.1, 1.2 / 1.1, 1.3 / 1.2, 1 / 1.3};
  EXPECT_EQ(ChangeAcrossLayouts(shifted), Change::kSame);
  EXPECT_EQ(ChangeAcrossLayouts(shifted, 1.05), Change::kSlower);
  EXPECT_EQ(ChangeAcrossLayouts({1 / 1.1, 1.1 / 1.2, 1.2 / 1.3, 1.3}), Change::kSame);
  EXPECT_EQ(ChangeAcrossLayouts({1 / 1.1, 1.1 / 1.2, 1.2 / 1.3, 1.3}, 1.05), Change::kSlower);
}

TEST(Layouts, AChangeInOneSetOfLayoutsDoesNotCount) {
  EXPECT_EQ(ChangeAcrossLayouts({1.3, 1.3, 1.3, 1.3, 1.012, 1.012, 1.012, 1.012}),
            Change::kInconclusive);
}

// Each row's trace, if it has one, is made to say this.
Comparison JudgeWithTrace(const Plan& plan, const Behaviour& behaviour, Sameness sameness) {
  Log log = MadeUpLog(plan, behaviour);
  for (Observations& row : log.rows) {
    for (Observation& one : row) {
      if (one.trace) one.trace->sameness = sameness;
    }
  }
  return Judge(plan, log);
}

Behaviour NewSideTakes(double ratio) {
  return [ratio](size_t, size_t side, const SamplingMode&) { return side == 1 ? 10 * ratio : 10; };
}

TEST(MovedCode, IsNeitherSlowerNorFasterAndAnyDoubtLeavesItSlower) {
  const Plan plan = MadeUpPlan(1);
  for (const double ratio : {1.4, 0.7}) {
    const Comparison moved = JudgeWithTrace(plan, NewSideTakes(ratio), Sameness::kSame);
    EXPECT_TRUE(moved.findings[0].moved);
    EXPECT_EQ(VerdictOf(moved), Verdict::kNoRegressionFound);
  }
  for (const Sameness sameness : {Sameness::kDifferent, Sameness::kUnknown})
    EXPECT_EQ(ExitCode(JudgeWithTrace(plan, NewSideTakes(1.4), sameness)), 1);
}

TEST(IdenticalPrograms, NoiseLeavesNoSuspectUnlessTheirDataDiffer) {
  Plan plan = MadeUpPlan(1);
  plan.rows[0].has_identical_programs = true;
  const auto judge = [&](Sameness sameness) {
    size_t pairs = 0;
    const auto noisy = [&](size_t, size_t side, const SamplingMode&) {
      return side == 0 ? 1e3 : 1e3 * std::array{1.5, 1.4, 0.01, 1.6, 1.3}[pairs++ % 5];
    };
    Log log = MadeUpLog(plan, noisy);
    log.rows[0].resize(std::min<size_t>(log.rows[0].size(), 50));
    std::erase_if(log.rows[0], [](const Observation& one) { return one.trace.has_value(); });
    log.rows[0].push_back({.round = 999, .trace = CodeTrace{sameness}});
    return ExitCode(Judge(plan, log));
  };
  EXPECT_EQ(judge(Sameness::kSame), 0);
  EXPECT_EQ(judge(Sameness::kDifferent), 3);
}

TEST(IdenticalPrograms, PairsThatAreAllMuchSlowerAreNoNoiseWheneverTheTimeEnds) {
  Plan plan = MadeUpPlan(1);
  plan.rows[0].has_identical_programs = true;
  const Log whole = MadeUpLog(plan, NewSideTakes(5));
  for (size_t seen = 2; seen < whole.rows[0].size(); seen += 2) {
    Log log = whole;
    std::erase_if(log.rows[0], [](const Observation& one) { return one.trace.has_value(); });
    log.rows[0].resize(std::min(seen, log.rows[0].size()));
    log.rows[0].push_back({.round = 999, .trace = CodeTrace{Sameness::kSame}});
    EXPECT_NE(ExitCode(Judge(plan, log)), 0) << seen;
  }
}

TEST(IdenticalPrograms, AFewPercentAreLuckButMoreIsNot) {
  Plan plan = MadeUpPlan(1);
  plan.rows[0].has_identical_programs = true;
  EXPECT_EQ(ExitCode(JudgeWithTrace(plan, NewSideTakes(1.04), Sameness::kSame)), 0);
  EXPECT_EQ(ExitCode(JudgeWithTrace(plan, NewSideTakes(1.04), Sameness::kDifferent)), 1);
  EXPECT_EQ(ExitCode(JudgeWithTrace(plan, NewSideTakes(2), Sameness::kSame)), 1);
}

TEST(OneCore, CannotShowThatThreadsAreTheSame) {
  const auto change = [](bool has_one_core, double ratio) {
    Plan plan = MadeUpPlan(1);
    plan.rows[0].has_one_core = has_one_core;
    const Log log = MadeUpLog(plan, NewSideTakes(ratio), /*threads=*/2);
    return Judge(plan, log).findings[0].change;
  };
  EXPECT_EQ(change(false, 1), Change::kSame);
  EXPECT_EQ(change(true, 1), Change::kInconclusive);
  EXPECT_EQ(change(true, 2), Change::kSlower);
}

}  // namespace
}  // namespace spikebench
