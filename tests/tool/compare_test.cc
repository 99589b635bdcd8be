#include <gmock/gmock.h>

#include "tests/tool/runs.h"
#include "tool/verdict/stored_samples.h"

namespace spikebench {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Comparison Files(std::vector<Benchmark> base, std::vector<Benchmark> now) {
  return CompareFiles(RunOf(std::move(base)), RunOf(std::move(now)), {.threshold = kFileThreshold});
}

Change FileChange(const std::vector<double>& base, const std::vector<double>& now) {
  return Files({Timed("a", base)}, {Timed("a", now)}).findings[0].change;
}

TEST(Classify, NeedsBothTheIntervalAndTheThreshold) {
  EXPECT_EQ(Classify({1.10, 1.01, 1.20}, 0.05), Change::kSlower);
  EXPECT_EQ(Classify({1.10, 0.99, 1.20}, 0.05), Change::kInconclusive);
  EXPECT_EQ(Classify({1.03, 1.02, 1.04}, 0.05), Change::kSame);
  EXPECT_EQ(Classify({1.00, 0.90, 1.10}, 0.05), Change::kInconclusive);
  EXPECT_EQ(Classify({0.90, 0.85, 0.95}, 0.05), Change::kFaster);
}

TEST(CompareFiles, JudgesAChangeAgainstTheSamplesOwnSpread) {
  EXPECT_EQ(FileChange({100, 101, 99, 100, 100}, {110, 111, 109, 110, 110}), Change::kSlower);
  EXPECT_EQ(FileChange({100, 101, 99, 100, 100}, {101, 100, 100, 99, 101}), Change::kSame);
  EXPECT_EQ(FileChange({100, 130, 80, 120, 90}, {110, 140, 85, 130, 100}), Change::kInconclusive);
}

TEST(CompareFiles, BelievesOnlyALargeChangeOfASingleSample) {
  EXPECT_EQ(FileChange({100}, {112}), Change::kInconclusive);
  EXPECT_EQ(FileChange({100}, {300}), Change::kSlower);
  EXPECT_EQ(FileChange({100}, {100}), Change::kSame);
  EXPECT_EQ(FileChange({0}, {5}), Change::kInconclusive);
}

TEST(CompareFiles, OtherRowsChangesLeaveAnIntervalAlone) {
  const auto lowest_of_last = [](int rows, double step, size_t repetitions) {
    std::vector<Benchmark> base;
    std::vector<Benchmark> now;
    for (int i = 0; i <= rows; ++i) {
      base.push_back(Timed(std::to_string(i), {100, 100.1, 99.9}));
      const double ratio = i == rows ? 1.4 : 1 + step * (1 + i % 7);
      now.push_back(Timed(std::to_string(i), {100 * ratio, 100.1 * ratio, 99.9 * ratio}));
      base.back().samples.resize(repetitions);
      now.back().samples.resize(repetitions);
    }
    const std::vector<Finding> findings = Files(base, now).findings;
    const Finding last = *std::ranges::find(findings, std::to_string(rows), &Finding::name);
    EXPECT_EQ(last.change, Change::kSlower);
    return last.ratio.value_or(Ratio()).low;
  };
  for (const size_t repetitions : {1U, 3U}) {
    for (const int rows : {7, 2000}) {
      const double alone = lowest_of_last(rows, 0, repetitions);
      EXPECT_NEAR(lowest_of_last(rows, -0.06, repetitions), alone, 1e-9);
      EXPECT_NEAR(lowest_of_last(rows, 0.06, repetitions), alone, 1e-9);
    }
  }
}

TEST(CompareFiles, DistrustsATightRowWhereManyRowsRepetitionsScatter) {
  std::vector<Benchmark> base = {Timed("tight", {100, 100.1, 99.9})};
  std::vector<Benchmark> now = {Timed("tight", {115, 115.1, 114.9})};
  for (int i = 0; i < 9; ++i) {
    base.push_back(Timed(std::to_string(i), {100, 101, 102}));
    now.push_back(Timed(std::to_string(i), {100, 101, 130}));
  }
  EXPECT_EQ(Count(Files(base, now), Change::kSlower), 0);
}

Benchmark ByTwoClocks(std::string name, double real_ns, double cpu_ns, int threads = 1) {
  return {.name = std::move(name),
          .threads = threads,
          .samples = {{real_ns, cpu_ns}, {1.001 * real_ns, 1.001 * cpu_ns}}};
}

TEST(CompareFiles, JudgesTheDeclaredClockAndMentionsTheOther) {
  const auto waits = [](const std::string& name, double cpu_ns) {
    return Files({ByTwoClocks(name, 100, cpu_ns)}, {ByTwoClocks(name, 300, cpu_ns)}).findings[0];
  };
  EXPECT_EQ(waits("a", 90).change, Change::kSame);
  EXPECT_THAT(waits("a", 90).note, HasSubstr("real time grew by 200%"));
  EXPECT_EQ(waits("a/real_time", 90).change, Change::kSlower);
  EXPECT_EQ(waits("a/manual_time", 90).change, Change::kSlower);
  EXPECT_EQ(waits("a", 0).change, Change::kSlower);
}

TEST(CompareFiles, ARateThatFallsInAFixedTimeIsSlower) {
  const Finding finding = Files({Timed("a", {100}, {{"items_per_second", 8e6}})},
                                {Timed("a", {100}, {{"items_per_second", 4e6}})})
                              .findings[0];
  EXPECT_EQ(finding.change, Change::kSlower);
  EXPECT_EQ(finding.rate, "items_per_second");
}

TEST(CompareFiles, PutsTheWorstFirstAndFailsOnFailedOrMissing) {
  const Comparison comparison =
      Files({Timed("same", {1}), Timed("x2", {1}), Timed("x3", {1}), Timed("gone", {1})},
            {Timed("same", {1}), Timed("added", {1}), Timed("x2", {2}), Timed("x3", {3}),
             FailedBenchmark("broken", "")});
  std::vector<std::string> names;
  for (const Finding& finding : comparison.findings) names.push_back(finding.name);
  EXPECT_THAT(names, ElementsAre("broken", "gone", "x3", "x2", "added", "same"));
  EXPECT_EQ(VerdictOf(Files({Timed("a", {1}), Timed("b", {1})}, {Timed("a", {1})})),
            Verdict::kRegression);
  EXPECT_EQ(VerdictOf(Files({Timed("a", {1})}, {Timed("a", {1}), Timed("b", {1})})),
            Verdict::kPass);
}

TEST(CompareFiles, CannotCompareOtherNamesOrAnotherWorkload) {
  EXPECT_EQ(VerdictOf(Files({Timed("a", {1})}, {Timed("b", {1})})), Verdict::kNotCompared);
  EXPECT_EQ(VerdictOf(CompareFiles(RunOf({Timed("a", {1})}, {{"workload_version", {"1"}}}),
                                   RunOf({Timed("a", {9})}, {{"workload_version", {"2"}}}), {})),
            Verdict::kNotCompared);
}

TEST(CompareFiles, WarnsOfAnotherMachineAndAnotherCompiler) {
  const Comparison comparison =
      CompareFiles(RunOf({Timed("a", {1})}, {{"num_cpus", {"2"}}, {"compiler", {"GNU 12"}}}),
                   RunOf({Timed("a", {1})}, {{"num_cpus", {"8"}}, {"compiler", {"GNU 13"}}}), {});
  EXPECT_THAT(comparison.warnings,
              ElementsAre(HasSubstr("num_cpus 2 -> 8"), HasSubstr("GNU 12 -> GNU 13")));
}

TEST(CompareFiles, DoesNotBlameTheCodeForHowTheLibraryTimesThreads) {
  const auto change = [](const std::string& name, double real_ns, double cpu_ns,
                         const char* old = "v1.8.5") {
    return CompareFiles(
               RunOf({ByTwoClocks(name, 25, 99, 4)}, {{"library_version", {old}}}),
               RunOf({ByTwoClocks(name, real_ns, cpu_ns, 4)}, {{"library_version", {"v1.10.0"}}}),
               {.threshold = kFileThreshold})
        .findings[0]
        .change;
  };
  EXPECT_EQ(change("a/real_time", 100, 99), Change::kSame);
  EXPECT_EQ(change("a/real_time", 200, 198), Change::kSlower);
  EXPECT_EQ(change("a", 100, 99), Change::kSame);
  EXPECT_EQ(change("a", 400, 396), Change::kSlower);
  EXPECT_EQ(change("a/process_time", 100, 396), Change::kSame);
  EXPECT_EQ(change("a/real_time", 100, 99, "v0.0.0"), Change::kInconclusive);
}

TEST(CompareFiles, NamesNoHostAndNoHomeFolder) {
  const auto run = [](const std::string& who) {
    return RunOf({Timed("a", {1})},
                 {{"host_name", {who}}, {"compiler_flags", {"-I/home/" + who + "/x"}}});
  };
  EXPECT_THAT(CompareFiles(run("ada"), run("bob"), {}).warnings,
              ElementsAre("The results come from different machines: host_name"));
}

TEST(CompareFiles, ReportsAChangedCountButNotARateOfThatName) {
  const auto changes = [](double time_ns, double flops) {
    Benchmark now = Timed("a", {time_ns}, {{"flops", flops}});
    return Files({Timed("a", {100}, {{"flops", 50}})}, {now}).findings[0].counter_changes;
  };
  ASSERT_EQ(changes(100, 51).size(), 1);
  EXPECT_EQ(changes(100, 51)[0].now, 51);
  EXPECT_TRUE(changes(125, 40).empty());
}

TEST(CompareFiles, BlamesTheCodeOnlyForWhatADevicesClockCannotExplain) {
  const auto judged = [](double time, double mhz) {
    return Files({Timed("a", {100, 101, 100}, {{"throttled", 1}, {"clock_mhz", 1500}})},
                 {Timed("a", {time, time, time + 1}, {{"throttled", 1}, {"clock_mhz", mhz}})})
        .findings[0];
  };
  EXPECT_EQ(judged(160, 1500).change, Change::kSlower);  // A card that always runs at its cap.
  EXPECT_EQ(judged(150, 1000).change, Change::kInconclusive);
  EXPECT_FALSE(IsSuspect(judged(150, 1000)));
  EXPECT_EQ(judged(300, 0).change, Change::kInconclusive);
  EXPECT_EQ(judged(300, 1000).change, Change::kSlower);
  EXPECT_NEAR(judged(300, 1000).ratio.value_or(Ratio()).value, 2, 0.01);
}

}  // namespace
}  // namespace spikebench
