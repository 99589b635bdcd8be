// Files that released versions stored. Never edit them: each must open, whole, for ever.
#include <gmock/gmock.h>

#include "tool/plan/samples_file.h"
#include "tool/render/phrases.h"
#include "tool/results/baseline_store.h"
#include "tool/verdict/judge.h"

namespace spikebench {
namespace {

using testing::ElementsAre;

Path Released(const std::string& name) {
  return Path(SPIKEBENCH_SOURCE_DIR) / "tests/data/formats" / name;
}

Counts ReleasedCounts(const std::string& pattern) {
  const Path folder = Released("2/baselines/counts");
  return LoadCounts(folder / Glob(folder, pattern).at(0)).value_or(Counts());
}

TEST(ReleasedFormats, ABaselineKeepsItsSamplesAndItsProgram) {
  const std::vector<StoredBaseline> baselines = ListBaselines(Released("2/baselines"));
  ASSERT_EQ(baselines.size(), 2);
  const Benchmark& own = baselines[0].results.benchmarks.at(0);
  EXPECT_THAT(RealTimes(own), ElementsAre(545.183, 622.406, 570.606, 553.763, 551.628));
  EXPECT_EQ(own.origin.id, "bench-83cd12b7-e4102ca6");
  const Benchmark& kernel = baselines[1].results.benchmarks.at(0);
  EXPECT_EQ(kernel.samples.size(), 5);
  EXPECT_EQ(CounterOf(kernel, "flops"), 3833856);
}

TEST(ReleasedFormats, CountsKeepTheirFunctionsReasonsAndResources) {
  const InstructionCount own = ReleasedCounts("bench.*").rows.at("BM_A");
  EXPECT_EQ(own.iterations, 10000);
  EXPECT_THAT(own.functions, ElementsAre(testing::Pair("BM_A", 3006)));
  const Counts suite = ReleasedCounts("x86-64*");
  EXPECT_EQ(suite.rows.at("step/wilson/simd/best/f32/n:9216").instructions, 655426);
  EXPECT_EQ(suite.rows.begin()->second.absence, "it has threads or ranks");
  const InstructionCount gpu = ReleasedCounts("cuda/*").rows.at("wilson/cuda/best_fused/f32");
  EXPECT_EQ(gpu.instructions, 20.0625);
  EXPECT_THAT(gpu.resources,
              ElementsAre(testing::Pair("registers", 48), testing::Pair("shared_bytes", 1024),
                          testing::Pair("spills", 0)));
}

TEST(ReleasedFormats, SamplesKeepTheirVerdict) {
  const RecordedRun run = ReadSamples(Released("1/samples.jsonl"));
  EXPECT_EQ(Headline(Judge(run.plan, run.log)), "Regression: 1 failed, 1 slower and accepted.");
}

}  // namespace
}  // namespace spikebench
