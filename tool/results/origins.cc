#include "tool/results/origins.h"

#include <algorithm>
#include <cmath>

#include "support/error.h"
#include "tool/results/json.h"

namespace spikebench {
namespace {

// A list of origins. The first is that of every row that no later one names.
constexpr const char* kOriginsKey = "kept_programs";

constexpr const char* kSavesKey = "spikebench_saves";  // An object with a member for each row.

constexpr std::array kMembersOfOrigin = {std::pair("id", &Origin::id),
                                         std::pair("commit", &Origin::commit),
                                         std::pair("path", &Origin::path)};

void ReadSaves(Results& results) try {
  if (!results.context.contains(kSavesKey)) return;
  const auto saves = nlohmann::json::parse(TextOf(results.context, kSavesKey));
  for (Benchmark& row : results.benchmarks) {
    if (!saves.contains(row.name)) continue;
    const nlohmann::json& entry = saves[row.name];
    const auto drift = entry.value("drift", std::array{1.0, 1.0, 1.0});
    row.saves = {entry.at("first"),
                 {drift[0], drift[1], drift[2]},
                 entry.value("count", 0.0),
                 entry.value("older_counts", std::vector<double>())};
  }
  results.context.erase(kSavesKey);
} catch (const Json::exception&) {
  throw UserError(results.source + " has no record of its rows under " + kSavesKey);
}

void WriteSaves(Results& results) {
  nlohmann::json saves = nlohmann::json::object();
  for (const Benchmark& row : results.benchmarks) {
    const auto& [first_date, drift, own_count, older_counts] = row.saves;
    if (first_date.empty()) continue;
    nlohmann::json& entry = saves[row.name] = {{"first", first_date}};
    const auto rounded = [](double value) { return std::round(value * 1e4) / 1e4; };
    if (drift.value != 1)
      entry["drift"] = {rounded(drift.value), rounded(drift.low), rounded(drift.high)};
    if (own_count > 0) entry["count"] = own_count;
    if (!older_counts.empty()) entry["older_counts"] = older_counts;
  }
  results.context[kSavesKey] = {saves.dump(-1, ' ', false, Json::error_handler_t::replace), true};
}

}  // namespace

void ReadOrigins(Results& results) {
  ReadSaves(results);
  if (!results.context.contains(kOriginsKey)) return;
  std::map<std::string, Origin> named;
  std::optional<Origin> usual;
  try {
    for (const Json& entry : Json::parse(TextOf(results.context, kOriginsKey))) {
      Origin origin;
      for (const auto& [key, member] : kMembersOfOrigin) origin.*member = entry.value(key, "");
      origin.build = entry.value("build", "");
      for (const std::string& name : entry.value("rows", std::vector<std::string>()))
        named[name] = origin;
      usual = usual.value_or(origin);
    }
  } catch (const Json::exception&) {
    throw UserError(results.source + " has no list of programs under " + kOriginsKey);
  }
  for (Benchmark& row : results.benchmarks)
    row.origin = named.contains(row.name) ? named[row.name] : usual.value_or(Origin());
  results.context.erase(kOriginsKey);
}

void WriteOrigins(Results& results) {
  WriteSaves(results);
  std::map<Origin, std::vector<std::string>> names;
  for (const Benchmark& row : results.benchmarks) names[row.origin].push_back(row.name);
  results.context.erase(kOriginsKey);
  if (names.size() == names.count({})) return;
  std::vector<std::pair<Origin, std::vector<std::string>>> groups(names.begin(), names.end());
  std::ranges::stable_sort(groups, std::greater(),
                           [](const auto& group) { return group.second.size(); });
  Json list = Json::array();
  for (const auto& [origin, rows] : groups) {
    Json entry = Json::object();
    for (const auto& [key, member] : kMembersOfOrigin) {
      if (!(origin.*member).empty()) entry[key] = origin.*member;
    }
    if (!list.empty()) entry["rows"] = rows;
    list.push_back(std::move(entry));
  }
  results.context[kOriginsKey] = {OneLine(list), true};
}

}  // namespace spikebench
