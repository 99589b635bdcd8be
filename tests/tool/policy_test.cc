#include <gmock/gmock.h>

#include "support/error.h"
#include "support/text.h"
#include "tests/tool/runs.h"
#include "tool/plan/policy_file.h"
#include "tool/render/phrases.h"
#include "tool/verdict/stored_samples.h"

namespace spikebench {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

Policy Parse(const std::string& members) { return ParsePolicy("{" + members + "}", "gate.json"); }

Policy WithReasons(const std::vector<std::string>& entries) {
  std::string text = Join(entries, "\n");
  for (size_t at = 0; (at = text.find(R"("")")) != std::string::npos;) text.insert(at + 1, "why");
  return Parse(text);
}

Finding Doubled(const Policy& policy) {
  return CompareFiles(RunOf({Timed("sort/8", {100, 100.1})}),
                      RunOf({Timed("sort/8", {200, 200.1})}), policy)
      .findings[0];
}

TEST(Policy, TheLastOverrideThatMatchesWins) {
  const Policy policy = Parse(R"("threshold": "4%", "overrides": [
      {"match": "sort", "threshold": 0.1}, {"match": "/8$", "threshold": "150%"},
      {"match": "io", "pairing": "alternating"}])");
  EXPECT_EQ(ThresholdFor(policy, "find"), 0.04);
  EXPECT_EQ(ThresholdFor(policy, "sort/4"), 0.1);
  EXPECT_EQ(PairingFor(policy, "file_io"), Pairing::kAlternating);
  EXPECT_EQ(Doubled(policy).change, Change::kSame);
}

TEST(Policy, ThePrintedEntryAcceptsTheSlowdownOnceItHasAReason) {
  std::string entry = Doubled({}).policy_entry;
  EXPECT_THAT([&] { Parse(entry); }, ThrowsMessage<UserError>(HasSubstr("accepted[0]: reason")));
  entry.replace(entry.find(R"("")"), 2, R"("a stable sort")");
  const Finding finding = Doubled(Parse(entry));
  EXPECT_EQ(finding.change, Change::kSlower);
  EXPECT_FALSE(Fails(finding));
}

TEST(Policy, AnAcceptanceHasALimitAndLapses) {
  const auto up_to = [](const std::string& ratio) {
    return Parse(R"("accepted": [{"name": "sort", "reason": "r", "max_ratio": )" + ratio + "}]");
  };
  EXPECT_TRUE(Fails(Doubled(up_to("1.5"))));
  Policy policy = up_to("2.5");
  HoldToBase(policy, up_to("1.5"));
  EXPECT_FALSE(Fails(Doubled(policy)));
  HoldToBase(policy, up_to("2.5"));
  EXPECT_TRUE(Fails(Doubled(policy)));
  EXPECT_THAT(Doubled(policy).note, HasSubstr("lapsed"));
}

TEST(Policy, RenamesAndRemovalsGoByWholeParts) {
  const Policy policy = Parse(R"("renames": [{"from": "old", "to": "new"}], "removals": ["gone"])");
  const Comparison comparison =
      CompareFiles(RunOf({Timed("old/8", {1}), Timed("gone/8", {1}), Timed("gone_too", {1})}),
                   RunOf({Timed("new/8", {3})}), policy);
  std::vector<std::string> failing;
  for (const Finding& finding : comparison.findings) {
    if (Fails(finding)) failing.push_back(finding.name);
  }
  EXPECT_THAT(failing, ElementsAre("gone_too", "new/8"));
  EXPECT_EQ(comparison.findings[0].policy_entry,
            R"("removals": [{"name": "gone_too", "reason": ""}])");
}

TEST(Policy, ALikelyRenameIsSuggestedOnceAndThenShowsTheSlowdown) {
  const Results base = RunOf(
      {Timed("sum<int>/8", {1}), Timed("sum<int>/64", {1}), Timed("a/1", {1}), Timed("kept", {1})});
  const Results now = RunOf({Timed("total<int>/8", {3}), Timed("total<int>/64", {1}),
                             Timed("a/2", {1}), Timed("kept", {1})});
  Comparison comparison = CompareFiles(base, now, {});
  comparison.policy_file = "gate.json";
  const std::vector<std::string> entries = PolicyEntries(comparison);
  ASSERT_THAT(entries, ElementsAre(R"("removals": [{"name": "a/1", "reason": ""}],)",
                                   R"("renames": [{"from": "sum<int>", "to": "total<int>"}])"));
  const Finding worst = CompareFiles(base, now, WithReasons(entries)).findings[0];
  EXPECT_EQ(worst.name, "total<int>/8");
  EXPECT_EQ(worst.change, Change::kSlower);
}

TEST(Policy, ThePrintedEntriesPassEvenWhereShortRenamesWouldClash) {
  const Results base = RunOf({Timed("old/x/8", {1}), Timed("old/y/8", {1}), Timed("A/u", {1}),
                              Timed("B/v", {1}), Timed("kept", {1})});
  const Results now =
      RunOf({Timed("p/x/8", {1}), Timed("q/y/8", {1}), Timed("A/v", {1}), Timed("kept", {1})});
  Comparison comparison = CompareFiles(base, now, {});
  comparison.policy_file = "gate.json";
  const std::vector<std::string> entries = PolicyEntries(comparison);
  ASSERT_THAT(Join(entries, ""),
              HasSubstr(R"([  {"name": "A/u", "reason": ""},  {"name": "B/v", )"));
  ASSERT_THAT(Join(entries, ""), HasSubstr("q/y/8"));
  EXPECT_EQ(VerdictOf(CompareFiles(base, now, WithReasons(entries))), Verdict::kPass);
}

TEST(Policy, NamesItsNewEntriesThatCoverNothing) {
  Comparison comparison{.findings = {{"sum<int>/8"}, {"sort/8"}}};
  Policy policy = Parse(R"("removals": ["old", "sum", "sort", "s.*"])");
  HoldToBase(policy, Parse(R"("removals": ["old"])"));
  WarnOfUnusedEntries(comparison, policy);
  EXPECT_THAT(comparison.warnings, ElementsAre(HasSubstr("'sum'"), HasSubstr("'s.*'")));
}

TEST(Policy, OnlyARemovalAcceptsABenchmarkThatHasLostItsWork) {
  const Results base = RunOf({Timed("emptied", {1000}), Timed("empty", {4e-7}),
                              Timed("quicker", {1000}), Timed("by_the_byte", {0.2})});
  const Results now = RunOf({Timed("emptied", {5e-7}), Timed("empty", {9e-7}),
                             Timed("quicker", {2}), Timed("by_the_byte", {0.01})});
  std::map<std::string, Change> changes;
  for (const Finding& one : CompareFiles(base, now, {}).findings) changes[one.name] = one.change;
  EXPECT_EQ(changes, (std::map<std::string, Change>{{"emptied", Change::kFailed},
                                                    {"empty", Change::kSame},
                                                    {"quicker", Change::kFaster},
                                                    {"by_the_byte", Change::kFaster}}));
  const Policy policy =
      Parse(R"("removals": [{"name": "emptied", "reason": "it is a constant now"}])");
  EXPECT_EQ(VerdictOf(CompareFiles(base, now, policy)), Verdict::kPass);
}

TEST(Policy, ListsItsEdits) {
  EXPECT_THAT(DescribeEdits(Parse(R"("removals": ["a"])"),
                            Parse(R"("threshold": "50%", "removals": ["a", "b"])")),
              ElementsAre("- threshold 3%", "+ threshold 50%", "+ removal b"));
}

TEST(Policy, NamesWhatIsWrongWithIt) {
  const std::vector<std::pair<std::string, std::string>> faults = {
      {R"("treshold": 0.1)", R"(did you mean "threshold")"},
      {R"("threshold": 5)", "5% or 0.05"},
      {R"("overrides": [{"match": "("}])", "overrides[0]: match: '(' is not a regular"},
      {R"("removals": ["a"], "removals": [])", "is there twice"},
      {R"("removals": "a")", "removals: must be a list"},
      {R"("accepted": [{"name": "a", "max_ratio": 0.5, "reason": "r"}])", "above 1"},
      {"\n\n\"threshold\"", "gate.json:3"}};
  for (const auto& fault : faults) {
    EXPECT_THAT([&] { Parse(fault.first); }, ThrowsMessage<UserError>(HasSubstr(fault.second)));
  }
}

TEST(Policy, WarnsOfEachEntryThatMatchesNothing) {
  const Policy policy = Parse(R"("overrides": [{"match": "n\\d"}, {"match": "typo"}],
      "renames": [{"from": "o1", "to": "n1"}, {"from": "absent", "to": "added"}])");
  Comparison comparison = CompareFiles(RunOf({Timed("o1", {1})}),
                                       RunOf({Timed("n1", {1}), Timed("added", {1})}), policy);
  WarnOfUnusedEntries(comparison, policy);
  EXPECT_THAT(comparison.warnings, ElementsAre(HasSubstr("'typo'"), HasSubstr("'absent'")));
}

TEST(Policy, AppliesEachOfManyRenamesOnceAndInOrder) {
  Policy policy = Parse(
      R"("renames": [{"from": "b", "to": "c"}, {"from": "a/x", "to": "b"}, {"from": "b/8", "to": "b/8/b"}])");
  EXPECT_EQ(Renamed(policy, "f/a/x/8"), "f/b/8/b");
  for (int i = 0; i < 10000; ++i) {
    const std::string from = "old/" + std::to_string(i);
    policy.renames.Add({from, "new/" + std::to_string(i)});
  }
  EXPECT_THAT(policy.renames.index.Find("old/77/real_time"), ElementsAre(80));
  EXPECT_EQ(Renamed(policy, "old/77/real_time"), "new/77/real_time");
}

TEST(Filter, TakesClassEscapesAndALeadingMinus) {
  EXPECT_TRUE(Pattern(R"(^\w+\s\d{2}[\d.]+\D$)").Finds("a_b 123.5x"));
  EXPECT_FALSE(Pattern(R"(a\d)").Finds("ad"));
  EXPECT_TRUE(Pattern(R"(^(?:a|[]x[:upper:]])+?(/n:[0-9]+)?\\d$)").Finds(R"(a]Q\d)"));
  EXPECT_TRUE(Pattern("-sort").Finds("find"));
  EXPECT_FALSE(Pattern("-sort").Finds("quick_sort"));
}

TEST(Filter, NeverExhaustsTheStackOrTheMemory) {
  const auto times = [](const std::string& part, int count) {
    std::string text;
    for (int i = 0; i < count; ++i) text += part;
    return text;
  };
  for (const std::string& text :
       {"a" + times("{200}", 4), "a" + times("+", 40), std::string(R"((a+)\1)")}) {
    EXPECT_THROW(Pattern{text}, UserError) << text.substr(0, 20);
  }
  EXPECT_FALSE(Pattern(times("(a*)*", 3) + "b").Finds(times("a", 100000)));
  EXPECT_TRUE(Pattern(times("(^|$)", 40)).Finds("a"));
  EXPECT_TRUE(Pattern(times("^some/name$|", 300) + "b").Finds("b"));
}

}  // namespace
}  // namespace spikebench
