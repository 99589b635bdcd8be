#include "tool/render/causes.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "support/text.h"
#include "tool/render/phrases.h"
#include "tool/verdict/by_counts.h"

namespace spikebench {
namespace {

constexpr size_t kCausesShown = 5;

std::string Growth(double base, double now) {
  return FormatCount(base) + " -> " + FormatCount(now);
}

}  // namespace

std::vector<std::string> CauseLines(const Finding& finding) {
  if (finding.change != Change::kSlower) return {};
  const Diagnosis& diagnosis = finding.diagnosis;
  std::vector<std::string> lines;
  if (diagnosis.base_instructions && diagnosis.new_instructions) {
    lines.push_back(
        fmt::format("Instructions in {}: {} ({:+.1f}%){}", diagnosis.unit,
                    Growth(*diagnosis.base_instructions, *diagnosis.new_instructions),
                    100 * (*diagnosis.new_instructions / *diagnosis.base_instructions - 1),
                    diagnosis.causes.empty() ? "." : ". They grew in"));
  }
  const std::span causes =
      std::span(diagnosis.causes).first(std::min(diagnosis.causes.size(), kCausesShown));
  size_t width = 0;
  for (const Cause& cause : causes)
    width = std::max(width, Growth(cause.base_instructions, cause.new_instructions).size());
  for (const Cause& cause : causes)
    lines.push_back(fmt::format("  {:>{}}  {}",
                                Growth(cause.base_instructions, cause.new_instructions), width,
                                cause.function));
  lines.insert(lines.end(), diagnosis.why.begin(), diagnosis.why.end());
  if (!diagnosis.rerun[0].empty()) lines.push_back("Run the base:     " + diagnosis.rerun[0]);
  if (!diagnosis.rerun[1].empty()) lines.push_back("Run the new side: " + diagnosis.rerun[1]);
  return lines;
}

std::string ExplainWithCause(const Finding& finding) {
  if (finding.change != Change::kSlower || finding.diagnosis.causes.empty())
    return Explain(finding);
  const Cause& cause = finding.diagnosis.causes.front();
  return fmt::format("{}; instructions grew most in {}, {}", Explain(finding), cause.function,
                     Growth(cause.base_instructions, cause.new_instructions));
}

void AddDiagnosis(Json& row, const Finding& finding) {
  const Diagnosis& diagnosis = finding.diagnosis;
  if (diagnosis.base_instructions) row["base_instructions"] = *diagnosis.base_instructions;
  if (diagnosis.new_instructions) row["new_instructions"] = *diagnosis.new_instructions;
  if (finding.change != Change::kSlower) return;
  Json& causes = row["causes"] = Json::array();
  for (const Cause& cause : diagnosis.causes) {
    causes.push_back({{"function", cause.function},
                      {"base_instructions", cause.base_instructions},
                      {"new_instructions", cause.new_instructions}});
  }
  if (!diagnosis.why.empty()) row["why"] = Join(diagnosis.why, " ");
  if (!diagnosis.rerun[0].empty()) row["base_command"] = diagnosis.rerun[0];
  if (!diagnosis.rerun[1].empty()) row["new_command"] = diagnosis.rerun[1];
}

}  // namespace spikebench
