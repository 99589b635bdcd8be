#include "tool/explain/portability.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <unordered_set>

#include "support/error.h"
#include "support/text.h"
#include "tool/explain/roofline.h"

namespace spikebench {
namespace {

// Another program's benchmarks solve the same problem if they have the same arguments.
std::string ProblemOf(const Benchmark& row) {
  if (!row.id) return row.name.substr(std::min(row.name.find('/'), row.name.size()));
  return fmt::format("{}/{}/{}/{}/{}", row.id->workload, row.id->kernel.model,
                     Name(row.id->kernel.precision), row.id->neurons,
                     row.id->NumberOn("firing").value_or(0));
}

// OpenCL on the CPU competes with the CPU's other back ends.
std::string DeviceOf(const Benchmark& row, const Context& context) {
  return TextOf(context, row.device + "_device_type") == kHost
             ? ""
             : TextOf(context, "device_" + row.device);
}

const std::string* Spelling(const std::vector<std::string>& platforms, const std::string& name) {
  const auto found = std::ranges::find(platforms, PlatformKey(name), PlatformKey);
  return found == platforms.end() ? nullptr : &*found;
}

// The portability over the application's best platform, its best two, and so on. Each is the
// harmonic mean of those efficiencies, or 0 if one of them is 0.
std::vector<double> Cascade(std::vector<double> efficiencies) {
  std::ranges::sort(efficiencies, std::greater());
  std::vector<double> cascade;
  double inverses = 0;
  for (const double efficiency : efficiencies) {
    if (efficiency > 0) inverses += 1 / efficiency;
    cascade.push_back(efficiency > 0 ? static_cast<double>(cascade.size() + 1) / inverses : 0);
  }
  return cascade;
}

}  // namespace

std::string PlatformKey(std::string_view name) {
  std::vector<std::string> words = Split(Trim(name), ' ');
  std::erase(words, "");
  std::string key = Join(words, " ");
  for (char& letter : key) letter = static_cast<char>(std::tolower(static_cast<uint8_t>(letter)));
  return key;
}

Scores ScoresOf(const Results& results, const std::string& platform) {
  const Ceilings ceilings = CeilingsOf(results);
  Scores all;
  for (const Benchmark& row : results.benchmarks) {
    if (row.MeasuresMachine()) continue;
    all.applications.push_back(row.name);
    const std::string device = DeviceOf(row, results.context);
    const std::string where = device.empty() ? platform : platform + " " + device;
    if (std::ranges::count(all.platforms, where) == 0) all.platforms.push_back(where);
    if (row.outcome != Outcome::kTimed || Quickest(row).real_ns <= 0) continue;
    const Sample& sample = Quickest(row);
    const std::optional<Roof> roof = RoofOf(row, ceilings);
    all.scores.push_back({ProblemOf(row), row.name, where,
                          CounterOf(sample, "updates").value_or(1) / sample.real_ns,
                          roof ? roof->least_ns / sample.real_ns : -1});
  }
  return all;
}

void Merge(Scores& all, Scores more) {
  for (const std::string& platform : more.platforms) {
    if (Spelling(all.platforms, platform) == nullptr) all.platforms.push_back(platform);
  }
  std::unordered_set<std::string> known(all.applications.begin(), all.applications.end());
  for (std::string& application : more.applications) {
    if (known.insert(application).second) all.applications.push_back(std::move(application));
  }
  std::ranges::move(more.scores, std::back_inserter(all.scores));
}

std::vector<std::string> FindPlatforms(const Scores& scores,
                                       const std::vector<std::string>& names) {
  std::vector<std::string> platforms;
  for (const std::string& name : names) {
    const std::string* spelling = Spelling(scores.platforms, name);
    if (spelling == nullptr) {
      throw UserError(Printable(fmt::format(
          "unknown platform '{}'; did you mean '{}'? The platforms are {}. For another, add its "
          "row, or a file from `spikebench run --out FILE` on it",
          Trim(name), Nearest(name, scores.platforms), Join(scores.platforms, ", "))));
    }
    if (std::ranges::count(platforms, *spelling) == 0) platforms.push_back(*spelling);
  }
  return names.empty() ? scores.platforms : platforms;
}

std::vector<Portability> MeasurePortability(const Scores& scores,
                                            const std::vector<std::string>& platforms,
                                            Efficiency efficiency) {
  std::map<std::string, size_t> columns;
  for (const std::string& platform : platforms)
    columns.emplace(PlatformKey(platform), columns.size());
  std::vector<Portability> all;
  std::map<std::string, size_t> rows;
  for (const std::string& application : scores.applications) {
    rows.emplace(application, all.size());
    all.push_back({application, std::vector<double>(platforms.size())});
  }
  std::map<std::pair<std::string, std::string>, double> fastest;
  for (const Score& score : scores.scores) {
    double& speed = fastest[{score.problem, PlatformKey(score.platform)}];
    speed = std::max(speed, score.speed);
  }
  for (const Score& score : scores.scores) {
    const auto column = columns.find(PlatformKey(score.platform));
    if (column == columns.end() || score.speed == 0) continue;
    double value = score.speed;
    if (efficiency == Efficiency::kApplication) value /= fastest[{score.problem, column->first}];
    if (efficiency == Efficiency::kArchitectural) value = score.of_peak;
    if (value < 0) {
      throw UserError(Printable(fmt::format(
          "architectural efficiency needs a peak, and {} has none on {}. A table gives it in a "
          "column named Peak. A results file needs flops and bytes counters and ceiling/ rows, "
          "which `spikebench run --preset quick --out FILE` writes",
          score.application, score.platform)));
    }
    all[rows.at(score.application)].efficiencies[column->second] = value;
  }
  for (Portability& one : all) one.value = platforms.empty() ? 0 : Cascade(one.efficiencies).back();
  std::ranges::stable_sort(all, std::greater(), &Portability::value);
  return all;
}

Json PortabilityData(const std::vector<Portability>& applications,
                     const std::vector<std::string>& platforms, const std::string& basis) {
  Json rows = Json::array();
  for (const Portability& one : applications) {
    rows.push_back({{"name", one.application},
                    {"portability", one.value},
                    {"efficiencies", one.efficiencies},
                    {"cascade", Cascade(one.efficiencies)}});
  }
  return {{"platforms", platforms}, {"applications", std::move(rows)}, {"summary", basis}};
}

}  // namespace spikebench
