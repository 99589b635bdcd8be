// The table of verdicts in docs/gate.md.
#include <gmock/gmock.h>

#include "tool/render/phrases.h"
#include "tool/render/verdict_formats.h"

namespace spikebench {
namespace {

Finding RowAt(double value, double low, double high) {
  const Ratio ratio{value, low, high};
  return {.name = "a", .change = Classify(ratio, 0.03), .ratio = ratio, .threshold = 0.03};
}

void ExpectVerdict(Comparison comparison, const std::string& start, const std::string& name,
                   int code, int strict_code) {
  const std::string text = RenderText(comparison, {});
  EXPECT_THAT(text.substr(text.rfind('\n', text.size() - 2) + 1),
              testing::StartsWith(start + ": "));
  for (const auto render : {RenderMarkdown, RenderJson, RenderCsv, RenderJunit}) {
    EXPECT_THAT(render(comparison), testing::HasSubstr(start + ": "));
  }
  EXPECT_EQ(Name(VerdictOf(comparison)), name) << start;
  EXPECT_EQ(ExitCode(comparison), code) << start;
  comparison.strict = true;
  EXPECT_EQ(ExitCode(comparison), strict_code) << start;
}

TEST(Verdicts, FollowTheTable) {
  const Finding same = RowAt(1, 0.99, 1.01);
  const Finding open = RowAt(1.1, 0.8, 1.5);
  const Finding suspect = RowAt(1.25, 0.8, 2);
  ExpectVerdict({.findings = {RowAt(1.1, 1.05, 1.2), suspect}}, "Regression", "regression", 1, 1);
  ExpectVerdict({.findings = {same}}, "Pass", "pass", 0, 0);
  ExpectVerdict({.findings = {open, open, same}}, "No regression found", "inconclusive", 0, 3);
  ExpectVerdict({.findings = {open, same}, .out_of_time = true}, "No regression found",
                "inconclusive", 0, 3);
  ExpectVerdict({.findings = {open, open, same}, .out_of_time = true}, "Undecided", "inconclusive",
                3, 3);
  ExpectVerdict({.findings = {same}, .gaps = {"x"}}, "Undecided", "inconclusive", 3, 3);
  const Finding nearly = RowAt(1.01, 0.98, 1.04);
  ExpectVerdict({.findings = {nearly, nearly, same}, .out_of_time = true}, "No regression found",
                "inconclusive", 0, 3);
  ExpectVerdict({.findings = {suspect, same, same}}, "Undecided", "inconclusive", 3, 3);
  ExpectVerdict({.findings = {open}, .not_comparable = "x", .saved_baseline = true},
                "Baseline saved", "not_comparable", 0, 0);
  ExpectVerdict({.findings = {open}, .not_comparable = "x"}, "Not compared", "not_comparable", 3,
                3);
}

TEST(Verdicts, ARowThatIsSurelySlowerReadsDifferentlyFromAnUnknownOne) {
  EXPECT_EQ(VerdictText(RowAt(1.025, 1.01, 1.04)), "borderline");
  EXPECT_EQ(VerdictText(RowAt(1.025, 0.9, 1.2)), "inconclusive");
}

}  // namespace

}  // namespace spikebench
