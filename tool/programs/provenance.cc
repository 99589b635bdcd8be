#include "tool/programs/provenance.h"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "support/pattern.h"
#include "support/text.h"
#include "tool/programs/builds.h"
#include "tool/programs/libraries.h"
#include "tool/programs/program_cache.h"
#include "tool/results/machine.h"

namespace spikebench {
namespace {

namespace fs = std::filesystem;

// Empty if CMake did not build it.
Path CMakeFolderOf(const Path& program) {
  for (Path folder = program.parent_path(); folder.has_relative_path();
       folder = folder.parent_path()) {
    if (std::error_code ignored; fs::exists(folder / "CMakeCache.txt", ignored)) return folder;
  }
  return {};
}

// Repeats the project's own options and the compiler's flags. Paths would not suit another tree.
std::string CMakeCommand(const Path& folder, const Path& root, const Path& place,
                         const Path& program) {
  static const Pattern setting(
      "^[A-Za-z_0-9]+:(BOOL|STRING|UNINITIALIZED)=[^/]+$|^CMAKE_(C|CXX)_COMPILER:");
  static const Pattern of_cmake("^(CMAKE|CPACK|FETCHCONTENT|MPI|OpenMP|MPIEXEC|PKG)_");
  static const Pattern wanted(
      "^CMAKE_(BUILD_TYPE|(C|CXX)_(FLAGS|COMPILER|STANDARD)|EXE_LINKER_FLAGS|INTERPROCEDURAL_"
      "OPTIMIZATION):");
  std::string source = ".";
  std::string options;
  std::ifstream cache(folder / "CMakeCache.txt");
  for (std::string line; std::getline(cache, line);) {
    const std::string name = line.substr(0, line.find(':'));
    const std::string value = line.substr(line.find('=') + 1);
    if (name == "CMAKE_HOME_DIRECTORY")
      source = fs::weakly_canonical(value).lexically_relative(root);
    if (!setting.Finds(line) || (of_cmake.Finds(line) && !wanted.Finds(line))) continue;
    options +=
        " " + ShellWord("-D" + name + "=" +
                        (name.ends_with("_COMPILER") ? Path(value).filename().string() : value));
  }
  const std::string build =
      fmt::format("cmake --build {} --parallel \"$(getconf _NPROCESSORS_ONLN)\"", ShellWord(place));
  return fmt::format("cmake -S {0} -B {1}{2} && ({3} --target {4} || {3})", ShellWord(source),
                     ShellWord(place), options, build, ShellWord(program.filename()));
}

// The baseline may be committed, and a shell runs the command.
std::string WithHomeAsVariable(std::string command) {
  const char* variable = std::getenv("HOME");
  const std::string home = (Path(variable == nullptr ? "/" : variable) / "").string();
  for (size_t at = 0; home.size() > 1 && (at = command.find(home, at)) != std::string::npos; ++at) {
    if (WithoutHome(command.substr(0, at + home.size())).ends_with("~/"))
      command.replace(at, home.size(), "$HOME/");
  }
  return command;
}

// A source that is newer than every trace of the last build may not be in the program.
void RequireFreshBuild(const Repository& repository, const BenchmarkProgram& program,
                       const Path& cmake_folder) {
  std::vector<Path> traces = OwnLibrariesOf(program);
  traces.insert(traces.end(), {program.file, cmake_folder / ".ninja_log"});
  std::error_code missing;
  auto built = fs::file_time_type::min();
  for (const Path& trace : traces) built = std::max(built, fs::last_write_time(trace, missing));
  static const Pattern source(R"(\.(c|cc|cpp|cxx|cu|h|hh|hpp|hxx|cuh|inc|inl)$)");
  for (const std::string& file : Split(Git(repository.Root(), {"ls-files", "-z"}), '\0')) {
    if (source.Finds(file) && fs::last_write_time(repository.Root() / file, missing) > built)
      throw UserError(Printable(file) + " is newer than the program");
  }
}

// Throws UserError with the reason why the commit would not give this program again.
void RecordCommit(Origin& origin, const BenchmarkProgram& program, const std::string& build,
                  const Path& baselines) {
  if (!TryGit(".", {"rev-parse", "HEAD"}))
    throw UserError("this folder is in no git repository with a commit");
  const Repository repository;
  const Path root = fs::canonical(repository.Root());
  const Path store = fs::weakly_canonical(fs::absolute(baselines));
  for (const std::string& file :
       Split(Git(root, {"--no-optional-locks", "diff", "--name-only", "-z", "HEAD"}), '\0')) {
    if (!file.empty() && !IsBelow(root / file, store))
      throw UserError(Printable(file) + " has uncommitted changes");
  }
  const Path file =
      fs::weakly_canonical(fs::absolute(program.file).parent_path()) / program.file.filename();
  const Path cmake_folder = CMakeFolderOf(file);
  RequireFreshBuild(repository, program, cmake_folder);
  Path path = file.lexically_relative(root);
  origin.build = WithHomeAsVariable(build);
  if (build.empty() && !cmake_folder.empty()) {
    const Path place =
        IsBelow(cmake_folder, root) ? cmake_folder.lexically_relative(root) : "build";
    origin.build = CMakeCommand(cmake_folder, root, place, file);
    path = (place / file.lexically_relative(cmake_folder)).lexically_normal();
  }
  if (*path.begin() == "..") throw UserError("the program is outside this repository");
  origin.path = path;
  origin.commit = repository.Resolve("HEAD");
}

}  // namespace

Origin RecordOrigin(const BenchmarkProgram& program, const std::vector<Path>& companions,
                    const std::string& build, const Path& baselines,
                    std::vector<std::string>& notes) {
  Origin origin;
  const std::string name = program.file.filename();
  try {
    origin.id = KeepProgram(program, companions);
  } catch (const UserError& error) {
    notes.push_back(fmt::format("No copy of {} was kept, as {}.", name, error.what()));
  }
  try {
    RecordCommit(origin, program, build, baselines);
    if (origin.build.empty())
      notes.push_back(
          fmt::format("To let `check` rebuild {} if its copy is gone, give --build.", name));
  } catch (const UserError& error) {
    notes.push_back(fmt::format("No commit is recorded from which to rebuild {}: {}.", name,
                                Split(error.what(), '\n').front()));
  }
  return origin;
}

std::optional<BenchmarkProgram> RecoverProgram(const Origin& origin, const BenchmarkProgram& like,
                                               const std::string& build,
                                               std::vector<std::string>& notes) {
  std::string cause = "no copy of it was kept";
  try {
    if (!origin.id.empty()) return KeptProgram(origin.id, like);
  } catch (const UserError& error) {
    cause = error.what();
  }
  const std::string commit = origin.commit.substr(0, 12);
  try {
    if (origin.commit.empty()) throw UserError("the baseline records no commit");
    if (build.empty() && origin.build.empty()) throw UserError("no --build says how");
    const Repository repository;
    Builds builds(repository, {build.empty() ? origin.build : build, {origin.path}});
    BenchmarkProgram rebuilt = like;
    rebuilt.file = builds.OfCommit(repository.Resolve(origin.commit)) / origin.path;
    notes.push_back(
        fmt::format("The baseline's program was rebuilt from commit {}, as {}.", commit, cause));
    return rebuilt;
  } catch (const UserError& error) {
    std::vector<std::string> lines = Split(error.what(), '\n');
    if (lines.size() > 1) lines = {lines.front(), lines.back()};  // The last names the log.
    notes.push_back(
        fmt::format("The baseline's program cannot run, as {}. Nor can it be rebuilt: {}.", cause,
                    Join(lines, ". ")));
  }
  return std::nullopt;
}

}  // namespace spikebench
