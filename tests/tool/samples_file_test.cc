#include "tool/plan/samples_file.h"

#include <gmock/gmock.h>

#include "support/error.h"
#include "tests/tool/made_up_run.h"
#include "tests/tool/noise.h"
#include "tool/plan/policy_file.h"
#include "tool/render/verdict_formats.h"

namespace spikebench {
namespace {

class SamplesFile : public testing::Test {
 protected:
  SamplesFile() {
    Noise noise(NoiseKind::kNormal, 0.01, 1);
    log = MadeUpLog(plan, [&](size_t row, size_t side, const SamplingMode&) {
      const double slowdown = side == 1 ? 1 + 0.1 * static_cast<double>(row) : 1;
      return row == 4 && side == 1 ? std::nullopt : std::optional(10 * noise.Time() * slowdown);
    });
    WriteSamples(file, plan, log);
  }

  void ExpectRefused(const std::string& text, const std::string& words) const {
    WriteAtomically(file, text);
    EXPECT_THAT([&] { ReadSamples(file); },
                testing::ThrowsMessage<UserError>(testing::HasSubstr(words)));
  }

  TemporaryFolder folder;
  Path file = folder / kSamplesFile;
  Plan plan =
      MadeUpPlan(5, {ParsePolicy(R"({"environment": {"TOKEN": "secret"}, "build": "make secret",
      "overrides": [{"match": "b1", "threshold": "15%"}],
      "accepted": [{"name": "b2", "max_ratio": 1.5, "reason": "more exact"}]})",
                                 "policy")});
  Log log;
};

TEST_F(SamplesFile, GivesTheSameVerdictAgain) {
  const RecordedRun run = ReadSamples(file);
  const std::string verdict = RenderJson(Judge(run.plan, run.log));
  EXPECT_EQ(verdict, RenderJson(Judge(plan, log)));
  EXPECT_THAT(verdict, testing::HasSubstr("1 failed, 1 slower, 1 slower and accepted"));
}

TEST_F(SamplesFile, HoldsNoCommandAndNoVariable) {
  EXPECT_THAT(ReadFile(file), testing::Not(testing::HasSubstr("secret")));
}

TEST_F(SamplesFile, IsRefusedIfItIsCutShortOrDamagedOrNewer) {
  const std::string text = ReadFile(file);
  const auto with = [&](const std::string& was, const std::string& is) {
    return std::string(text).replace(text.find(was), was.size(), is);
  };
  ExpectRefused(text.substr(0, text.rfind('\n', text.size() / 2)), "of its");
  ExpectRefused(with(R"("schema":1)", R"("schema":2)"), "newer spikebench");
  ExpectRefused(with(R"("side":1)", R"("side":7)"), "damaged");
  ExpectRefused(with(R"("row":0)", R"("row":70)"), "damaged");
  ExpectRefused(with(R"("samples":[)", R"("other":[)"), "damaged");
  ExpectRefused("", kSamplesFile);
}

}  // namespace
}  // namespace spikebench
