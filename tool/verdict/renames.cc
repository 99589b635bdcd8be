#include "tool/verdict/renames.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "support/text.h"
#include "tool/results/json.h"

namespace spikebench {
namespace {

// What a name has before and after one of its parts.
using Surroundings = std::pair<std::string, std::string>;

// The missing and the new benchmarks whose names differ only in the same part.
struct Lookalikes {
  std::vector<Finding*> missing;
  std::vector<Finding*> added;
};

// A name that differs in a number, such as a size, is another benchmark and not a rename.
bool IsArgument(std::string_view part) {
  return ParseNumber(part.substr(part.rfind(':') + 1)).has_value();
}

std::map<Surroundings, Lookalikes> GroupLookalikes(std::vector<Finding>& findings) {
  std::map<Surroundings, Lookalikes> groups;
  for (Finding& finding : findings) {
    const bool is_new = finding.change == Change::kNew;
    if (!is_new && (finding.change != Change::kMissing || finding.accepted)) continue;
    size_t begin = 0;
    for (const std::string& part : Split(finding.name, '/')) {
      const size_t end = begin + part.size();
      if (!IsArgument(part)) {
        Lookalikes& lookalikes = groups[{finding.name.substr(0, begin), finding.name.substr(end)}];
        (is_new ? lookalikes.added : lookalikes.missing).push_back(&finding);
      }
      begin = end + 1;
    }
  }
  return groups;
}

struct Match {
  Finding* missing;
  const Finding* added;
  size_t tail;  // The length of the ending that both names share.
};

// Pairs a missing benchmark with a new one only if neither has another candidate.
std::vector<Match> FindMatches(std::vector<Finding>& findings) {
  std::vector<Match> matches;
  std::map<const Finding*, int> uses;
  for (const auto& [around, lookalikes] : GroupLookalikes(findings)) {
    if (lookalikes.missing.size() != 1 || lookalikes.added.size() != 1) continue;
    matches.push_back({lookalikes.missing.front(), lookalikes.added.front(), around.second.size()});
    ++uses[matches.back().missing];
    ++uses[matches.back().added];
  }
  std::erase_if(matches, [&](const Match& one) { return uses[one.missing] + uses[one.added] > 2; });
  return matches;
}

Rename RenameOf(const Match& match) {
  const auto head = [&](const std::string& name) {
    return name.substr(0, name.size() - match.tail);
  };
  return {head(match.missing->name), head(match.added->name)};
}

// Renames apply one after another, so one can spoil the next.
bool WorkTogether(const std::vector<Match>& matches, Policy policy) {
  constexpr size_t kMostRenames = 200;  // Nobody would review a longer suggestion.
  std::set<std::pair<std::string, std::string>> seen;
  for (const Match& match : matches) {
    const Rename rename = RenameOf(match);
    if (seen.emplace(rename.from, rename.to).second) policy.renames.Add(rename);
  }
  return seen.size() <= kMostRenames && std::ranges::all_of(matches, [&](const Match& match) {
           return Renamed(policy, match.missing->name) == match.added->name;
         });
}

}  // namespace

void SuggestRenames(std::vector<Finding>& findings, const Policy& policy) {
  std::vector<Match> matches = FindMatches(findings);
  if (!WorkTogether(matches, policy)) {
    for (Match& match : matches) match.tail = 0;
    if (!WorkTogether(matches, policy)) return;
  }
  for (const Match& match : matches) {
    const Rename rename = RenameOf(match);
    match.missing->policy_entry = fmt::format(R"("renames": [{{"from": {}, "to": {}}}])",
                                              OneLine(rename.from), OneLine(rename.to));
    match.missing->note = "probably renamed; if it is gone, list it in removals instead";
  }
}

}  // namespace spikebench
