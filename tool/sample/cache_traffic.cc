#include "tool/sample/cache_traffic.h"

#include <fmt/format.h>

#include <algorithm>

#include "support/child.h"
#include "support/error.h"
#include "support/text.h"
#include "tool/programs/valgrind.h"

namespace spikebench {
namespace {

// The cache holds a tile and a rate table, and a twelfth of the smallest population. That is all
// that a sweep which goes back and forth can find there.
constexpr size_t kSimulatedNeurons = 65536;
constexpr int kSimulatedLine = 64;

// The words after "KEY" in the first line that starts with it.
std::vector<std::string> FieldsAfter(const std::string& text, std::string_view key) {
  for (const std::string& line : Split(text, '\n')) {
    if (line.starts_with(key)) return Split(Trim(line.substr(key.size())), ' ');
  }
  throw UserError(fmt::format("the simulation gave no '{}'", Trim(key)));
}

}  // namespace

double SimulatedBytesPerUpdate(const Path& suite, BenchmarkId id) {
  id.neurons = kSimulatedNeurons;
  const TemporaryFolder folder;
  const Exit exit = RunToEnd(
      {{Valgrind(), "--tool=callgrind", "--simulate-wb=yes",
        fmt::format("--I1=32768,8,{}", kSimulatedLine),
        fmt::format("--D1=8192,8,{}", kSimulatedLine),
        fmt::format("--LL=65536,16,{}", kSimulatedLine), "--toggle-collect=SpikebenchTimedLoop",
        "--callgrind-out-file=" + (folder / "out").string(), suite,
        fmt::format("--sizes={}", id.neurons), "--benchmark_filter=" + ExactPattern(Name(id)),
        "--loop=1"}});
  if (!exit.failure.empty()) throw UserError("under Valgrind it " + DescribeFailure(exit, 1, ": "));
  const std::string dump = ReadFile(folder / "out");
  const std::vector<std::string> events = FieldsAfter(dump, "events:");
  const std::vector<std::string> totals = FieldsAfter(dump, "totals:");
  double lines = 0;
  for (size_t i = 0; i < std::min(events.size(), totals.size()); ++i) {
    // These are the last cache's misses, and those of them that push out a written line.
    if (events[i].starts_with("DL")) lines += ParseNumber(totals[i]).value_or(0);
  }
  return kSimulatedLine * lines /
         ParseNumber(FieldsAfter(exit.output, "updates\t").front()).value_or(1);
}

}  // namespace spikebench
