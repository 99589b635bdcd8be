// The verdict on logs with failures.
#include <gmock/gmock.h>

#include "tests/tool/made_up_run.h"

namespace spikebench {
namespace {

// Each side crashes in those of its runs that the predicate names, counted from 1.
Comparison JudgeCrashes(const std::function<bool(size_t side, int run)>& crashes) {
  BothSides<int> runs{};
  return JudgeMadeUp(1, [&](size_t /*row*/, size_t side, const SamplingMode& /*mode*/) {
    return crashes(side, ++runs.at(side)) ? std::nullopt : std::optional(10.0);
  });
}

TEST(Failures, OneOfTheNewSideAloneFailsTheRowInWhicheverRunItCame) {
  // Two probes, eight pairs and a long run make all the runs of an unchanged row.
  for (int failing = 1; failing <= 11; ++failing) {
    const Comparison comparison =
        JudgeCrashes([&](size_t side, int run) { return side == 1 && run == failing; });
    EXPECT_EQ(comparison.findings.front().change, Change::kFailed) << failing;
    EXPECT_EQ(ExitCode(comparison), 1);
  }
}

TEST(Failures, AreExcusedIfTheBaseFailsAlikeWhenItIsTriedAgain) {
  const Comparison comparison =
      JudgeCrashes([](size_t side, int run) { return run == (side == 1 ? 5 : 20); });
  EXPECT_EQ(comparison.findings.front().change, Change::kSame);
  EXPECT_THAT(comparison.findings.front().note, testing::HasSubstr("crashed"));
}

TEST(Failures, OneRareFailureOfTheBaseExcusesNoConstantOne) {
  const Comparison comparison =
      JudgeCrashes([](size_t side, int run) { return side == 1 ? run > 3 : run == 6; });
  EXPECT_EQ(comparison.findings.front().change, Change::kFailed);
}

TEST(Failures, ABaseThatFailsEveryOtherRunExcusesNoConstantOne) {
  const Comparison comparison =
      JudgeCrashes([](size_t side, int run) { return side == 1 || run % 2 == 0; });
  EXPECT_EQ(comparison.findings.front().change, Change::kFailed);
}

TEST(Failures, OfTheBaseHideNoSlowdownThatWasSeenBefore) {
  int runs = 0;
  const Comparison comparison =
      JudgeMadeUp(1, [&](size_t /*row*/, size_t side, const SamplingMode& /*mode*/) {
        return side == 0 && ++runs > 6 ? std::nullopt : std::optional(side == 0 ? 10.0 : 20.0);
      });
  EXPECT_TRUE(IsSuspect(comparison.findings.front()));
}

TEST(Failures, OfBothSidesAfterTheyHadTimesNeverPass) {
  EXPECT_NE(VerdictOf(JudgeCrashes([](size_t /*side*/, int run) { return run > 3; })),
            Verdict::kPass);
}

TEST(Failures, OfTheBaseAloneNeverFailTheChange) {
  for (int first = 1; first <= 11; ++first) {
    EXPECT_EQ(ExitCode(JudgeCrashes(
                  [&](size_t side, int run) { return side == 0 && run == first; })) == 1,
              false);
    const Comparison lasting =
        JudgeCrashes([&](size_t side, int run) { return side == 0 && run >= first; });
    EXPECT_THAT(VerdictOf(lasting),
                testing::Not(testing::AnyOf(Verdict::kRegression, Verdict::kPass)))
        << first;
  }
}

}  // namespace
}  // namespace spikebench
