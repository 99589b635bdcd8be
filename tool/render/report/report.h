// The HTML report: one file, with its data, its scripts and the plotting library inside.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tool/explain/portability.h"
#include "tool/plan/policy.h"
#include "tool/results/history_store.h"
#include "tool/results/json.h"
#include "tool/verdict/comparison.h"

namespace spikebench {

struct ReportedRun {
  std::string name;
  Results results;
  Ceilings ceilings;
};

// The starts of web addresses. Each is empty if there is no such page.
struct CommitLinks {
  std::string commit;  // A commit's hash completes it.
  std::string range;   // FROM...TO completes it.
};

// The page leaves out what is not given.
struct Report {
  std::optional<Comparison> comparison{};
  std::vector<ReportedRun> runs{};
  Json portability{};
  std::vector<Series> history{};
  Policy history_policy{};
  CommitLinks links{};
};

// Whether any run has a benchmark of the neuron suite.
bool ShowsSuite(const Report& report);

// Null without a history.
Json HistoryData(const Report& report);

// What the page's scripts draw.
Json ReportData(const Report& report);

std::string RenderHtml(const Report& report);

// A short name for each file, none of them twice.
std::vector<std::string> ShortNames(const std::vector<std::string>& files);

}  // namespace spikebench
