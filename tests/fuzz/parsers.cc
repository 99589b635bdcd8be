#include "tests/fuzz/parsers.h"

#include <cstdint>
#include <stdexcept>

#include "support/error.h"
#include "tool/plan/policy_file.h"
#include "tool/render/verdict_formats.h"
#include "tool/results/json.h"
#include "tool/results/results_file.h"
#include "tool/verdict/stored_samples.h"

namespace spikebench {
namespace {

void Require(bool holds, const char* promise) {
  if (!holds) throw std::logic_error(promise);
}

void CheckRendering(const Comparison& comparison) {
  Require(Json::accept(RenderJson(comparison)), "a verdict is strict JSON");
  const std::string text = RenderText(comparison) + RenderMarkdown(comparison) +
                           RenderCsv(comparison) + RenderJunit(comparison);
  Require(text.find_first_of("\x1b\r\a") == std::string::npos, "no control character is shown");
}

// Near the limits of a double, doubling or squaring a time overflows or loses its digits.
bool IsExtreme(double time_ns) { return time_ns > 1e100 || (time_ns > 0 && time_ns < 1e-100); }

// CompareFiles needs no statistics for equal times, so only a changed copy gets intervals.
size_t CheckAgainstDoubledTimes(const Results& results) {
  Results doubled = results;
  for (Benchmark& benchmark : doubled.benchmarks) {
    for (Sample& sample : benchmark.samples) {
      if (IsExtreme(sample.real_ns) || IsExtreme(sample.cpu_ns)) return 0;
      sample.cpu_ns *= 2;
      sample.counters.clear();
      sample.real_ns *= 2;
    }
  }
  const Comparison comparison = CompareFiles(results, doubled, {});
  size_t intervals = 0;
  for (const Finding& finding : comparison.findings) {
    if (!finding.ratio || finding.base_ns == finding.new_ns) continue;
    Require(finding.ratio->low < 2 && 2 < finding.ratio->high, "an interval holds the true ratio");
    Require(finding.change == Change::kSlower || finding.change == Change::kInconclusive,
            "twice the time is neither the same nor faster");
    ++intervals;
  }
  CheckRendering(comparison);
  return intervals;
}

// Returns the number of intervals that were checked.
size_t TryResults(const std::string& bytes) {
  Results results;
  try {
    results = ParseResults(bytes, "input");
  } catch (const UserError&) {
    return 0;
  }
  const std::string written = ResultsAsJson(results);
  Require(Json::accept(written), "written results are strict JSON");
  Require(ParseResults(written, "written").benchmarks.size() == results.benchmarks.size(),
          "no benchmark is lost");
  const Comparison comparison = CompareFiles(results, results, {});
  Require(VerdictOf(comparison) == Verdict::kPass || Count(comparison, Change::kFailed) > 0,
          "a file compared with itself passes");
  CheckRendering(comparison);
  return CheckAgainstDoubledTimes(results);
}

// Returns whether the bytes were read as a policy.
bool TryPolicy(const std::string& bytes) {
  Policy policy;
  try {
    policy = ParsePolicy(bytes, "input");
  } catch (const UserError&) {
    return false;
  }
  Policy longer = policy;
  longer.timeout_seconds = policy.timeout_seconds == 7 ? 8 : 7;
  Require(DescribeEdits(policy, longer).size() == 2, "an edit shows as one line out and one in");
  return true;
}

}  // namespace

FuzzReach TryParsers(const std::string& bytes) { return {TryResults(bytes), TryPolicy(bytes)}; }

}  // namespace spikebench

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  spikebench::TryParsers(std::string(data, data + size));
  return 0;
}
