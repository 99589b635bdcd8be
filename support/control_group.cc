#include "support/control_group.h"

#include <re2/re2.h>

#include <algorithm>
#include <fstream>
#include <vector>

namespace spikebench {
namespace {

// Returns nothing if the file is absent, or if it says "max" or -1 for no limit.
std::optional<double> LimitIn(const Path& file, int position = 0) {
  std::ifstream stream(file);
  double value = 0;
  for (int i = 0; i <= position; ++i) stream >> value;
  return stream && value > 0 ? std::optional(value) : std::nullopt;
}

// A line of /proc/self/cgroup is ID:CONTROLLERS:GROUP, and version 2 names no controller.
Path OwnGroup(const Path& root, const std::string& controller) {
  const RE2 form("[^:]*:(?:[^:]*,)?" + controller + "(?:,[^:]*)?:/*(.*)", RE2::Latin1);
  std::ifstream stream(root / "proc/self/cgroup");
  for (std::string line, group; std::getline(stream, line);) {
    if (RE2::FullMatch(line, form, &group)) return group;
  }
  return {};
}

// Lists the folders from the top down. A container often has its own group mounted as the top,
// and then the deeper folders do not exist.
std::vector<Path> FoldersOf(const Path& root, const std::string& controller) {
  std::vector<Path> folders = {root / "sys/fs/cgroup" / controller};
  for (const Path& part : OwnGroup(root, controller)) folders.push_back(folders.back() / part);
  return folders;
}

void Tighten(std::optional<double>& limit, std::optional<double> other) {
  if (other) limit = std::min(limit.value_or(*other), *other);
}

std::optional<double> CoresOf(std::optional<double> quota_us, std::optional<double> period_us) {
  return quota_us && period_us ? std::optional(*quota_us / *period_us) : std::nullopt;
}

}  // namespace

GroupLimits ReadGroupLimits(const Path& root) {
  GroupLimits limits;
  for (const Path& folder : FoldersOf(root, "")) {
    Tighten(limits.cores, CoresOf(LimitIn(folder / "cpu.max"), LimitIn(folder / "cpu.max", 1)));
    Tighten(limits.memory_bytes, LimitIn(folder / "memory.max"));
  }
  for (const Path& folder : FoldersOf(root, "cpu")) {
    Tighten(limits.cores,
            CoresOf(LimitIn(folder / "cpu.cfs_quota_us"), LimitIn(folder / "cpu.cfs_period_us")));
  }
  for (const Path& folder : FoldersOf(root, "memory")) {
    Tighten(limits.memory_bytes, LimitIn(folder / "memory.limit_in_bytes"));
  }
  return limits;
}

}  // namespace spikebench
