// The performance portability of Pennycook, Sewall and Lee.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tool/explain/machine_ceilings.h"
#include "tool/results/json.h"

namespace spikebench {

enum class Efficiency : uint8_t { kApplication, kArchitectural, kGiven };

// One application's result on one platform. Without a score, it is unsupported there.
struct Score {
  std::string problem;  // Applications compete only within one.
  std::string application;
  std::string platform;
  double speed = 0;     // In any unit that is the same within the problem.
  double of_peak = -1;  // Negative if there is no peak.
};

struct Scores {
  std::vector<std::string> platforms{};
  std::vector<std::string> applications{};
  std::vector<Score> scores{};
};

// The file is one platform, and each of its devices another.
Scores ScoresOf(const Results& results, const std::string& platform);

// Platforms of one name, whatever its case, are one platform.
void Merge(Scores& all, Scores more);

struct Portability {
  std::string application;
  std::vector<double> efficiencies;  // In the order of the platforms.
  double value = 0;
};

// The platforms as `scores` spells them. Throws UserError for an unknown one.
std::vector<std::string> FindPlatforms(const Scores& scores, const std::vector<std::string>& names);

// The most portable comes first. Throws UserError if a peak is needed and missing.
std::vector<Portability> MeasurePortability(const Scores& scores,
                                            const std::vector<std::string>& platforms,
                                            Efficiency efficiency);

// For the JSON and for the HTML page. `basis` says what the efficiencies are.
Json PortabilityData(const std::vector<Portability>& applications,
                     const std::vector<std::string>& platforms, const std::string& basis);

// Normalises a platform's name, so that case and spacing do not tell two platforms apart.
std::string PlatformKey(std::string_view name);

}  // namespace spikebench
