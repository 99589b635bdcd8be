#include "tool/plan/policy.h"

#include <fmt/format.h>

#include <algorithm>

#include "support/error.h"
#include "support/text.h"

namespace spikebench {
namespace {

size_t FindParts(std::string_view name, std::string_view parts) {
  return fmt::format("/{}/", name).find(fmt::format("/{}/", parts));
}

}  // namespace

void PartsIndex::Add(const std::string& parts) {
  positions_.emplace(parts, positions_.size());
  most_parts_ = std::max(most_parts_, static_cast<size_t>(std::ranges::count(parts, '/')) + 1);
}

std::vector<size_t> PartsIndex::Find(std::string_view name) const {
  const auto end_of_part = [&](size_t at) { return std::min(name.find('/', at), name.size()); };
  std::vector<size_t> found;
  for (size_t begin = 0; begin <= name.size(); begin = end_of_part(begin) + 1) {
    size_t next = begin;
    for (size_t parts = 0; parts < most_parts_ && next <= name.size(); ++parts) {
      next = end_of_part(next) + 1;
      auto [entry, end] = positions_.equal_range(std::string(name.substr(begin, next - 1 - begin)));
      for (; entry != end; ++entry) found.push_back(entry->second);
    }
  }
  std::ranges::sort(found);
  return found;
}

bool NameFilter::Excludes(const std::string& name) const {
  return !policy_.exclude.empty() &&
         (exclude_.Finds(name) || exclude_.Finds(Renamed(policy_, name)));
}

bool NameFilter::Includes(const std::string& name) const {
  return (filter_.Finds(name) || filter_.Finds(Renamed(policy_, name))) && !Excludes(name);
}

std::string NameFilter::WhyEmpty() const {
  if (policy_.exclude.empty())
    return "the filter '" + Printable(policy_.filter) + "' matches no benchmark";
  return fmt::format("excluding '{}' leaves no benchmark{}", Printable(policy_.exclude),
                     policy_.filter.empty() ? "" : " that the filter matches");
}

double ThresholdFor(const Policy& policy, const std::string& name, std::optional<double> usual) {
  double threshold = policy.sets_threshold ? policy.threshold : usual.value_or(policy.threshold);
  for (const Override& rule : policy.overrides) {
    if (rule.threshold && rule.match.Finds(name)) threshold = *rule.threshold;
  }
  return threshold;
}

double StricterThreshold(const Policy& policy, const std::string& base_name,
                         const std::string& name, std::optional<double> usual) {
  const double own = ThresholdFor(policy, name, usual);
  return policy.base ? std::min(own, ThresholdFor(*policy.base, base_name, usual)) : own;
}

Pairing PairingFor(const Policy& policy, const std::string& name) {
  Pairing pairing = Pairing::kAutomatic;
  for (const Override& rule : policy.overrides) {
    if (rule.pairing && rule.match.Finds(name)) pairing = *rule.pairing;
  }
  // One shared core hides what a benchmark loses by waiting or by its threads.
  return pairing == Pairing::kTogether && policy.base ? PairingFor(*policy.base, name) : pairing;
}

std::string Renamed(const Policy& policy, std::string name) {
  for (size_t first = 0;;) {
    const std::vector<size_t> found = policy.renames.index.Find(name);
    const auto next = std::ranges::lower_bound(found, first);
    if (next == found.end()) return name;
    const Rename& rename = policy.renames.list[*next];
    name.replace(FindParts(name, rename.from), rename.from.size(), rename.to);
    first = *next + 1;
  }
}

std::string NameInNew(const Policy& policy, const std::string& base_name,
                      const BenchmarkIndex& base, const BenchmarkIndex& now) {
  if (now.contains(base_name)) return base_name;
  const std::string renamed = Renamed(policy, base_name);
  return now.contains(renamed) && !base.contains(renamed) ? renamed : base_name;
}

bool IsRemoved(const Policy& policy, std::string_view name) {
  return std::ranges::any_of(policy.removals.index.Find(name), [&](size_t position) {
    return !policy.removals.list[position].reason.empty() || !policy.base ||
           IsRemoved(*policy.base, name);
  });
}

const Acceptance* FindAcceptance(const Policy& policy, std::string_view name,
                                 std::string_view counter) {
  const Acceptance* found = nullptr;
  for (const size_t position : policy.accepted.index.Find(name)) {
    const Acceptance& entry = policy.accepted.list[position];
    if (entry.counter == counter && (found == nullptr || !entry.lapsed)) found = &entry;
  }
  return found;
}

double ParseThreshold(std::string_view text) {
  std::string_view digits = Trim(text);
  const bool percent = digits.ends_with('%');
  if (percent) digits.remove_suffix(1);
  const std::optional<double> value = ParseNumber(digits);
  if (!value || *value <= 0 || (!percent && *value >= 1)) {
    throw UserError(fmt::format("a threshold is above 0 and written like 5% or 0.05, not '{}'",
                                Printable(text)));
  }
  return percent ? *value / 100 : *value;
}

}  // namespace spikebench
