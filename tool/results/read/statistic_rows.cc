// A benchmark may be called "geometric_mean", so a suffix alone proves nothing. The iterations tell
// more: the statistics of one benchmark all have the same, which since 1.5 is its repetitions.
#include "tool/results/read/statistic_rows.h"

#include <algorithm>
#include <array>
#include <unordered_map>

#include "support/text.h"

namespace spikebench {
namespace {

constexpr std::array<std::string_view, 4> kUsualStatistics = {"mean", "median", "stddev", "cv"};

struct Namesakes {
  double count = 0;
  double iterations = 0;
};
using RowsByName = std::unordered_map<std::string, Namesakes>;

Namesakes Lookup(const RowsByName& rows, const std::string& name) {
  const auto found = rows.find(name);
  return found == rows.end() ? Namesakes() : found->second;
}

// Whether the name ends in an argument or a setting, after which only the library adds a word.
bool EndsInSetting(const std::string& name) {
  const size_t start = name.find_last_of("/:");
  if (start == std::string::npos) return false;
  const std::string last = name.substr(start + 1);
  return ParseNumber(last) || last == "real_time" || last == "manual_time" ||
         last == "process_time";
}

bool IsUsualStatistic(const FileRow& row, const std::string& stem, const RowsByName& rows) {
  const double iterations = row.sample.iterations;
  const double copies = Lookup(rows, row.name).count;
  if (Lookup(rows, stem).count > copies || EndsInSetting(stem)) return true;
  const auto has = [&](std::string_view statistic) {
    const Namesakes sibling = Lookup(rows, stem + "_" + std::string(statistic));
    // Version 1.2 gives the deviation no iterations.
    return sibling.count > 0 &&
           (sibling.iterations == iterations || sibling.iterations * iterations == 0);
  };
  if (has("mean") && has("stddev")) return true;
  // The library would have given a benchmark this quick far more iterations.
  const bool is_brief = row.time_unit != "s" &&
                        iterations * row.real_time.value_or(0) <
                            (row.time_unit == "ms" ? 10 : (row.time_unit == "us" ? 1e4 : 1e7));
  return copies == 1 && iterations >= 2 && iterations <= 50 &&
         (is_brief || std::ranges::count_if(kUsualStatistics, has) > 1);
}

// The program names its own statistics as it likes.
bool IsOwnStatistic(const FileRow& row, const std::string& stem, const RowsByName& rows) {
  const double iterations = row.sample.iterations;
  const double repetitions = Lookup(rows, stem).count;
  if (Lookup(rows, row.name).count >= std::max(repetitions, 2.0)) return false;
  if (repetitions > 1 && iterations == repetitions) return true;
  if (iterations == 0 && row.name != stem + "_min" && row.name != stem + "_max") return false;
  return std::ranges::any_of(kUsualStatistics, [&](std::string_view statistic) {
    const std::string name = stem + "_" + std::string(statistic);
    const Namesakes found = Lookup(rows, name);
    if (name == row.name || found.count == 0 || found.iterations != iterations) return false;
    FileRow sibling = row;
    sibling.name = name;
    return IsUsualStatistic(sibling, stem, rows);
  });
}

// Empty for a benchmark's own row.
std::string StatisticOf(const FileRow& row, const RowsByName& rows) {
  const size_t last = row.name.rfind('_');
  if (last == std::string::npos) return "";
  const std::string stem = row.name.substr(0, last);
  std::string suffix = row.name.substr(last + 1);
  if (row.run_type == "aggregate") return suffix;
  if (suffix == "BigO" || suffix == "RMS") {
    const bool both = rows.contains(stem + "_BigO") && rows.contains(stem + "_RMS");
    return both || row.sample.iterations == 0 ? suffix : "";
  }
  if (std::ranges::count(kUsualStatistics, suffix) > 0 && IsUsualStatistic(row, stem, rows))
    return suffix;
  constexpr size_t kLongestSuffix = 40;
  for (size_t at = last; at > 0 && at < row.name.size() && row.name.size() - at <= kLongestSuffix;
       at = row.name.rfind('_', at - 1)) {
    if (IsOwnStatistic(row, row.name.substr(0, at), rows)) return row.name.substr(at + 1);
  }
  return "";
}

}  // namespace

void MarkStatistics(std::vector<FileRow>& rows) {
  RowsByName by_name;
  for (const FileRow& row : rows) {
    if (!row.run_type.empty()) continue;
    Namesakes& namesakes = by_name[row.name];
    namesakes = {namesakes.count + 1, row.sample.iterations};
  }
  for (FileRow& row : rows) {
    const bool may_be_one = row.run_type.empty() || row.run_type == "aggregate";
    if (may_be_one && row.aggregate.empty() && row.outcome == Outcome::kTimed)
      row.aggregate = StatisticOf(row, by_name);
    if (may_be_one && !row.aggregate.empty()) row.run_type = "aggregate";
  }
}

}  // namespace spikebench
