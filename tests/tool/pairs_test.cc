// The verdict on logs of pairs.
#include <gmock/gmock.h>

#include <algorithm>

#include "tests/tool/made_up_run.h"
#include "tests/tool/noise.h"
#include "tool/sample/round.h"
#include "tool/verdict/gain.h"
#include "tool/verdict/sequential_test.h"

namespace spikebench {
namespace {

constexpr size_t kBenchmarks = 12;

// Hollander and Wolfe's depression scores. R's wilcox.test(conf.int = TRUE) gives the estimate 0.46
// and the 95% interval from 0.010 to 0.786.
TEST(SignedRank, MatchesAPublishedExample) {
  const Ratio ratio =
      SignedRankInterval({0.952, -0.147, 1.022, 0.43, 0.62, 0.59, 0.49, -0.08, 0.01}, 0.025);
  EXPECT_NEAR(std::log(ratio.value), 0.46, 1e-9);
  EXPECT_NEAR(std::log(ratio.low), 0.010, 1e-9);
  EXPECT_NEAR(std::log(ratio.high), 0.786, 1e-9);
}

TEST(SequentialTest, TooFewPairsAreInconclusiveHoweverAlike) {
  const TestResult test = TestInSequence(std::vector(5, 0.0), {.threshold = 0.03});
  EXPECT_TRUE(test.is_open);
  EXPECT_EQ(Classify(test.ratio, 0.03), Change::kInconclusive);
}

TEST(SequentialTest, StaysOpenWhileAnAcceptedLimitIsInsideTheInterval) {
  std::vector<double> log_ratios;
  for (int i = 0; i < 11; ++i) log_ratios.push_back(std::log(1.2 + 0.02 * i));
  EXPECT_FALSE(TestInSequence(log_ratios, {.threshold = 0.03}).is_open);
  EXPECT_TRUE(TestInSequence(log_ratios, {.threshold = 0.03, .accepted_ratio = 1.25}).is_open);
}

TEST(SequentialTest, AnIntervalThatHasBarelyLeftOneRaisesNoAlarm) {
  const auto change_from = [](double least) {
    std::vector<double> ratios(10, 1.04);
    ratios.push_back(least);
    return Classify(TestInSequence(Logarithms(ratios), {.threshold = 0.03}).ratio, 0.03);
  };
  EXPECT_EQ(change_from(1.005), Change::kInconclusive);
  EXPECT_EQ(change_from(1.015), Change::kSlower);
}

double FirstIsDoubled(size_t row, size_t side, const SamplingMode& /*mode*/) {
  return row == 0 && side == 1 ? 20 : 10;
}

TEST(Pairs, ALargerSuiteNeedsMoreToRaiseAnAlarm) {
  // All of n pairs fall on one side with a chance of 2^-n, and 11 interim tests share the 1%
  // rate of false alarms.
  for (const auto& [rows, pairs] : {std::pair(1, 11), std::pair(100, 17)}) {
    const Finding worst = JudgeMadeUp(rows, FirstIsDoubled).findings.front();
    EXPECT_EQ(worst.change, Change::kSlower);
    EXPECT_THAT(worst.samples, testing::AnyOf(pairs, pairs + 1));
  }
}

TEST(Pairs, LaterRoundsGoOnlyToTheOpenRows) {
  Noise noise(NoiseKind::kNormal, 0.05, 1);
  const Comparison comparison = JudgeMadeUp(2, [&](size_t row, size_t, const SamplingMode&) {
    return row == 0 ? 10 : 10 * noise.Time();
  });
  for (const Finding& finding : comparison.findings)
    EXPECT_EQ(finding.samples == kFewestPairs, finding.name == "b0");
}

TEST(Pairs, ACostThatOnlyLongRunsShowIsFound) {
  const Finding row = JudgeMadeUp(1, [](size_t, size_t side, const SamplingMode& mode) {
                        return side == 1 && mode.length_s > 0.1 ? 15 : 10;
                      }).findings.front();
  EXPECT_EQ(row.change, Change::kSlower);
  EXPECT_NEAR(row.ratio.value_or(Ratio()).value, 1.5, 1e-9);
}

TEST(Pairs, ACostThatAnEarlierBenchmarkLeavesIsFound) {
  const Finding row = JudgeMadeUp(2, [](size_t index, size_t side, const SamplingMode& mode) {
                        return index == 1 && side == 1 && mode.in_order ? 30 : 10;
                      }).findings.front();
  EXPECT_EQ(row.change, Change::kSlower);
  EXPECT_THAT(row.note, testing::HasSubstr("after the benchmarks before it"));
}

// The new side's turns take these times, and the base's 100 ns.
Ratio RatioInTurns(const std::function<double(size_t pair, size_t turn)>& time_ns) {
  Plan plan = MadeUpPlan(1);
  for (Invocation& side : plan.rows[0].sides) {
    side.benchmark.slices = 3;
    side.benchmark.takes_turns = true;
  }
  size_t pairs = 0;
  const Log log = Simulate(plan, [&](size_t /*row*/, const NextRound& next) {
    const Benchmark threaded{.name = "b0", .samples = {{1, 1, 1, {{"threads_used", 2}}}}};
    Observations round = {{.side = 0, .mode = next.mode, .result = threaded},
                          {.side = 1, .mode = next.mode, .result = threaded}};
    for (size_t turn = 0; turn < 8 && next.mode.sharing == Sharing::kTurns; ++turn) {
      round[0].turns.push_back({1, 100, 100});
      round[1].turns.push_back({1, time_ns(pairs, turn), time_ns(pairs, turn)});
    }
    ++pairs;
    return round;
  });
  return Judge(plan, log).findings.front().ratio.value_or(Ratio{0});
}

TEST(Turns, LeaveOutARareStallButNoCostThatEveryPairHas) {
  EXPECT_NEAR(RatioInTurns([](size_t, size_t) { return 107; }).value, 1.07, 1e-9);
  EXPECT_NEAR(RatioInTurns([](size_t pair, size_t turn) {
                return pair % 2 == 0 && turn == 3 ? 9000 : 100;
              }).high,
              1, 1e-9);
  EXPECT_NEAR(RatioInTurns([](size_t, size_t turn) { return turn == 3 ? 500 : 100; }).value, 1.5,
              1e-9);
}

TEST(Timeouts, AllowForWhatABenchmarkAsksFor) {
  const auto allowed = [](const std::string& name) {
    return TimeAllowed({.file = "a", .timeout_s = 5}, {name, name}, 0);
  };
  EXPECT_EQ(allowed("a"), 5);
  EXPECT_EQ(allowed("a/iterations:1"), 50);
  EXPECT_GT(allowed("a/min_time:100.000"), 100);
}

TEST(Plan, TheRowsOfAllProgramsShareOneErrorRate) {
  Plan plan = MadeUpPlan(3);
  const Plan other = MadeUpPlan(5);
  AddPart(plan, {}, {{{other.rows[0].sides[0]}, {other.rows[0].sides[1]}}});
  DividePlan(plan, {});
  for (const Row& row : plan.rows) EXPECT_DOUBLE_EQ(row.error_share, 0.01 / 4);
}

TEST(Gain, IsRealOnlyBeyondItsNoise) {
  const Ratio steady = EstimateGain(Logarithms({1.9, 2, 2, 2, 2, 2.1, 9}));
  EXPECT_NEAR(steady.value, 2, 0.05);
  EXPECT_TRUE(IsRealGain(steady));
  EXPECT_TRUE(IsRealGain(EstimateGain(Logarithms({0.5, 0.51}), 0.02)));
  EXPECT_FALSE(IsRealGain(EstimateGain(Logarithms({0.75, 1.06}), 0.02)));
  EXPECT_FALSE(IsRealGain(EstimateGain(Logarithms({1.2}), 0.3)));
}

class UnderNoise : public testing::TestWithParam<NoiseKind> {
 protected:
  // Counts the verdicts of one kind in a run where every benchmark has the same true ratio.
  static ptrdiff_t Run(Change counted, double ratio, double deviation, unsigned seed) {
    Noise noise(GetParam(), deviation, seed);
    BothSides<double> times{};
    const auto time_of = [&](size_t /*row*/, size_t side, const SamplingMode& /*mode*/) {
      if (side == 0) times = {noise.Time(), noise.Time()};
      if (side == 0 && noise.Uniform() < 0.5) std::swap(times[0], times[1]);
      return 10 * times.at(side) * (side == 1 ? ratio : 1);
    };
    return static_cast<ptrdiff_t>(Count(JudgeMadeUp(kBenchmarks, time_of), counted));
  }
};

TEST_P(UnderNoise, AtMostOneRunInAHundredHasAFalseAlarm) {
  int alarmed = 0;
  // Noise of 20% passes the 3% threshold all the time, so only the intervals prevent false alarms.
  for (unsigned seed = 0; seed < 300; ++seed)
    alarmed += Run(Change::kSlower, 1, 0.2, seed) > 0 ? 1 : 0;
  EXPECT_LE(alarmed, 3);
}

TEST_P(UnderNoise, CatchesSlowdowns) {
  ptrdiff_t five_percent = 0;
  ptrdiff_t ten_percent = 0;
  for (unsigned seed = 0; seed < 25; ++seed) {
    five_percent += Run(Change::kSlower, 1.05, 0.015, seed);
    ten_percent += Run(Change::kSlower, 1.10, 0.015, seed);
  }
  EXPECT_GE(five_percent, 0.90 * 25 * kBenchmarks);
  EXPECT_GE(ten_percent, 0.98 * 25 * kBenchmarks);
}

TEST_P(UnderNoise, CallsAtMostOneInAHundredSlowdownsThatItCannotSeeTheSame) {
  ptrdiff_t same = 0;
  for (unsigned seed = 0; seed < 25; ++seed) same += Run(Change::kSame, 1.05, 0.2, seed);
  EXPECT_LE(same, 0.01 * 25 * kBenchmarks);
}

INSTANTIATE_TEST_SUITE_P(, UnderNoise,
                         testing::Values(NoiseKind::kNormal, NoiseKind::kHeavyTails,
                                         NoiseKind::kDrift, NoiseKind::kTwoModes));

}  // namespace
}  // namespace spikebench
