#include "tool/programs/loaded_files.h"

#include <re2/re2.h>

#include <algorithm>
#include <fstream>
#include <set>

#include "support/error.h"
#include "support/text.h"
#include "tool/programs/benchmark_process.h"
#include "tool/programs/elf_file.h"
#include "tool/programs/libraries.h"
#include "tool/programs/stand_in.h"

namespace spikebench {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMostBytesOfAVariable = 100'000;

void RunEachOnce(const BenchmarkProgram& program, const std::vector<ListedBenchmark>& benchmarks) {
  for (auto next = benchmarks.begin(); next != benchmarks.end();) {
    Request request{{}, kOneIterationSeconds};
    for (size_t bytes = 0; next != benchmarks.end() && bytes < kMostBytesOfNames / 2; ++next) {
      request.benchmarks.push_back(*next);
      bytes += ExactPattern(next->registered_name).size();
    }
    BenchmarkProcess(program, request).Finish();
  }
}

bool IsCopyOf(const Path& file, const Path& copy) {
  std::error_code is_gone;
  if (fs::file_size(file, is_gone) != fs::file_size(copy)) return false;
  std::string bytes = BytesOf(file);
  WeakenSearchPath(bytes);
  return bytes == BytesOf(copy);
}

}  // namespace

LoadedFiles FindLoadedFiles(const Build& build) {
  const TemporaryFolder folder;
  BenchmarkProgram program = build.program;
  PreloadFilesLibrary(program, folder.Where());
  // Only the loader knows where it has found a library, and what that one needs in turn.
  program.variables.insert(program.variables.end(),
                           {"SPIKEBENCH_OPENED=" + (folder / "opened").string(), "LD_DEBUG=libs",
                            "LD_DEBUG_OUTPUT=" + (folder / "loader").string()});
  RunEachOnce(program, build.listing.benchmarks);

  std::error_code is_gone;
  std::set<Path> left_out;
  for (const Path& file : OwnFilesOf(build.program)) left_out.insert(fs::canonical(file, is_gone));
  LoadedFiles files;
  const auto add = [&](const Path& from, const std::string& name, bool writes) {
    const Path file = fs::canonical(from / name, is_gone);
    // One name that stands for two files cannot be given a copy.
    if (writes || (!is_gone && files.try_emplace(name, file).first->second != file))
      left_out.insert({file, files.contains(name) ? files[name] : file});
  };
  std::ifstream opened(folder / "opened");
  for (std::string mode, from, name; std::getline(opened, mode, '\0') &&
                                     std::getline(opened, from, '\0') &&
                                     std::getline(opened, name, '\0');)
    add(from, name, mode == "w");
  static const RE2 initialised(R"(calling init: (\C+))");
  for (const Path& log : Glob(folder.Where(), "loader.*")) {
    std::ifstream lines(folder / log);
    for (std::string line, name; std::getline(lines, line);) {
      if (RE2::PartialMatch(line, initialised, &name)) add(program.folder, name, false);
    }
  }
  const auto started = fs::last_write_time(folder / "spikebench_files.so", is_gone);
  std::erase_if(files, [&](const auto& entry) {
    const auto& [name, file] = entry;
    return left_out.contains(file) || IsOfTheSystem(file) || !fs::is_regular_file(file, is_gone) ||
           fs::last_write_time(file, is_gone) >= started ||
           (name + file.string()).find('|') != std::string::npos;
  });
  return files;
}

// An unchanged file is read where it is, so that both sides have the same disk and the same path.
void ReadCopiesOfChangedFiles(BenchmarkProgram& program, const LoadedFiles& copies,
                              const Path& folder) {
  std::string lines;
  std::vector<std::string> library_folders;
  for (const auto& [name, copy] : copies) {
    if (IsCopyOf(program.folder / name, copy)) continue;
    lines += name + "|" + copy.string() + "|";
    if (copy.filename().string().find(".so") != std::string::npos)
      AddOnce(library_folders, copy.parent_path());
  }
  if (lines.empty()) return;
  if (lines.size() > kMostBytesOfAVariable)
    throw UserError("too many of the files that it reads have changed");
  if (folder.string().find_first_of("|:") != std::string::npos)
    throw UserError("the path of the cache has a '|' or a ':'");
  PreferLibrariesIn(library_folders, program);
  PreloadFilesLibrary(program, folder);
  program.variables.push_back("SPIKEBENCH_KEPT=" + lines);
}

}  // namespace spikebench
