#include "tool/suite/this_build.h"

#include <fstream>

#include "tool/results/machine.h"

namespace spikebench {
namespace {

namespace fs = std::filesystem;

// Returns an empty path for an installed program, and for one that an outside project built.
Path SourceFolder() {
  constexpr std::string_view kKey = "spikebench_SOURCE_DIR:STATIC=";
  std::ifstream cache(ProgramFolder().parent_path() / "CMakeCache.txt");
  Path source;
  bool is_top_level = false;
  for (std::string line; std::getline(cache, line);) {
    if (line.starts_with(kKey)) source = line.substr(kKey.size());
    is_top_level |= line == "CMAKE_PROJECT_NAME:STATIC=spikebench";
  }
  return is_top_level ? source : Path();
}

}  // namespace

Context ContextHere(const Catalogue& catalogue) {
  Context context;
  for (const auto& [key, value] : DescribeContext(catalogue)) context[key] = {value};
  return context;
}

std::string ThisMachine() { return DescribeMachine(ContextHere()); }

Path OwnSuite() { return ProgramFolder() / "spikebench-suite"; }

std::string WhyBuildIsStale() {
  const Path source = SourceFolder();
  std::error_code error;
  const auto built = fs::last_write_time(OwnSuite(), error);
  if (source.empty() || error) return "";
  for (const char* folder : {"kernels", "simd", "parallel/openmp"}) {
    if (!fs::is_directory(source / folder, error)) continue;
    for (const Path& file : FilesBelow(source / folder, {"inc", "h", "cc"})) {
      if (fs::last_write_time(file, error) > built)
        return Shown(file) + " is newer than this build; `scripts/build` brings it up to date.";
    }
  }
  return "";
}

}  // namespace spikebench
