#include "tool/programs/sources.h"

#include <fmt/format.h>
#include <re2/re2.h>
#include <sys/stat.h>

#include <algorithm>
#include <fstream>
#include <map>

#include "support/pattern.h"
#include "support/text.h"
#include "tool/programs/elf_file.h"
#include "tool/programs/libraries.h"
#include "tool/programs/repository.h"
#include "tool/programs/stand_in.h"

namespace spikebench {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMostFilesVisited = 100'000;  // The folder may be a whole home.

bool IsUnit(const std::string& file) {
  static const Pattern unit(R"(\.(c|cc|cpp|cxx|c\+\+|C|cu|s|S)$)");
  return unit.Finds(file);
}

using SourcesByName = std::multimap<std::string, std::string, std::less<>>;

std::vector<std::string> IncludedAs(const Path& name, const Path& from, const SourcesByName& all) {
  std::string tail = name.lexically_normal();
  while (tail.starts_with("../")) tail.erase(0, 3);
  std::vector<std::string> files;
  for (auto [one, end] = all.equal_range(name.filename().string()); one != end; ++one) {
    if (one->second == (from.parent_path() / name).lexically_normal()) return {one->second};
    if (("/" + one->second).ends_with("/" + tail)) files.push_back(one->second);
  }
  return files;
}

// `files` are those that one name may stand for.
void AddWithIncludes(const std::vector<std::string>& files, bool is_sure, const Path& root,
                     const SourcesByName& all, UsedSources& used) {
  static const RE2 include(R"(^\s*#\s*include\s*["<]([^">]+))", RE2::Latin1);
  is_sure = is_sure && files.size() == 1;
  for (const std::string& file : files) {
    if (used.surely.contains(file) || !(is_sure ? used.surely : used.perhaps).insert(file).second)
      continue;
    std::ifstream lines(root / file);
    for (std::string line, name; std::getline(lines, line);) {
      if (RE2::PartialMatch(line, include, &name))
        AddWithIncludes(IncludedAs(name, file, all), is_sure, root, all, used);
    }
  }
}

Path RootOfSources(const Path& cmake_folder) {
  if (const auto root = TryGit(".", {"rev-parse", "--show-toplevel"})) return *root;
  const bool is_in_build = !cmake_folder.empty() && IsBelow(fs::current_path(), cmake_folder);
  return is_in_build ? CMakeSourceOf(cmake_folder) : fs::current_path();
}

// A checkout gives every file a new time, so git is asked which differ from the commit of that
// moment.
void KeepEdited(FileSet& files, const Path& root, const Path& compiled) {
  struct stat status{};
  stat(compiled.c_str(), &status);
  const std::string then = fmt::format("HEAD@{{@{} +0000}}", status.st_mtime - 1);
  const auto changes = [&](const std::string& commit) {
    return TryGit(root, {"diff", "--name-only", "--relative", "-z", commit, "--"});
  };
  std::optional<std::string> changed = changes(then);
  if (!changed) changed = changes("HEAD");
  if (!changed) return;
  const std::vector<std::string> edits = Split(*changed, '\0');
  const std::string tracked = TryGit(root, {"ls-files", "--recurse-submodules", "-z"}).value_or("");
  for (const std::string& file : Split(tracked, '\0')) {
    const auto covers_it = [&](const std::string& edit) {
      return !edit.empty() && IsBelow(file, edit);
    };
    if (files.contains(file) && std::ranges::none_of(edits, covers_it)) files.erase(file);
  }
}

}  // namespace

FileSet SourcesBelow(const Path& root) {
  static const Pattern other(R"(\.(h|hh|hpp|hxx|cuh|inc|inl|ipp|tpp|tcc|def)$)");
  FileSet sources;
  std::error_code error;
  size_t visited = 0;
  for (fs::recursive_directory_iterator
           entry(root, fs::directory_options::skip_permission_denied, error),
       end;
       !error && entry != end && ++visited < kMostFilesVisited; entry.increment(error)) {
    const std::string name = entry->path().filename();
    std::error_code ignored;
    if (name.starts_with('.') ||
        (entry->is_directory(ignored) && fs::exists(entry->path() / "CMakeCache.txt", ignored))) {
      entry.disable_recursion_pending();
    } else if (IsUnit(name) || other.Finds(name) || name == "CMakeLists.txt") {
      sources.insert(entry->path().lexically_relative(root));
    }
  }
  return sources;
}

// A compiler leaves each unit's name among the symbols, and so does an archive of its objects.
UsedSources SourcesOf(const Path& compiled, const Path& root, const FileSet& sources) {
  SourcesByName all;
  for (const std::string& file : sources) all.emplace(Path(file).filename(), file);
  static const Pattern merged_units(R"(^(<artificial>|ld-temp\.o|unity_.*\.c(xx)?|.*\.ltrans.*)$)");
  UsedSources used;
  bool has_symbols = false;
  bool is_merged = false;
  std::ifstream stream(compiled, std::ios::binary);
  for (std::string text; std::getline(stream, text, '\0');) {
    if (text.size() < 3 || text.starts_with("_Z")) continue;
    has_symbols = has_symbols || text == ".symtab";
    if (text.find_first_of(".<") == std::string::npos) continue;
    is_merged = is_merged || merged_units.Finds(text);
    const std::string name = text.substr(text.rfind('/') + 1);
    if (all.contains(name) && IsUnit(name))
      AddWithIncludes(IncludedAs(name, "?/?", all), true, root, all, used);
  }
  if (!has_symbols || is_merged) used.perhaps = sources;
  return used;
}

Path CMakeFolderOf(const Path& program) {
  for (Path folder = program.parent_path(); folder.has_relative_path();
       folder = folder.parent_path()) {
    if (std::error_code ignored; fs::exists(folder / "CMakeCache.txt", ignored)) return folder;
  }
  return {};
}

Path CMakeSourceOf(const Path& cmake_folder) {
  std::ifstream cache(cmake_folder / "CMakeCache.txt");
  for (std::string line; std::getline(cache, line);) {
    if (line.starts_with("CMAKE_HOME_DIRECTORY:"))
      return fs::weakly_canonical(line.substr(line.find('=') + 1));
  }
  return cmake_folder;
}

std::optional<LateEdit> FindLateEdit(const BenchmarkProgram& program) {
  const std::vector<Path> own_files = OwnFilesOf(program);
  if (own_files.empty()) return std::nullopt;
  const Path cmake_folder = CMakeFolderOf(own_files.front());
  const Path root = RootOfSources(cmake_folder);
  const FileSet sources = SourcesBelow(root);
  std::error_code missing;
  const auto time_of = [&](const Path& file) { return fs::last_write_time(file, missing); };
  // A build that has found nothing to do for the program still touches one of these.
  auto last_build = time_of(std::ranges::max(own_files, {}, time_of));
  for (const char* trace : {".ninja_log", "CMakeFiles"}) {
    if (!cmake_folder.empty()) last_build = std::max(last_build, time_of(cmake_folder / trace));
  }
  std::optional<LateEdit> found;
  for (const Path& compiled : own_files) {
    FileSet edited = sources;
    const auto built = time_of(compiled);
    std::erase_if(edited, [&](const std::string& file) { return time_of(root / file) <= built; });
    if (!edited.empty()) KeepEdited(edited, root, compiled);
    if (edited.empty()) continue;
    const UsedSources used = SourcesOf(compiled, root, sources);
    const bool is_configured_here =
        !cmake_folder.empty() && IsBelow(CMakeSourceOf(cmake_folder), root);
    for (const std::string& file : edited) {
      // A library of another project may have a file of the same name.
      const bool is_sure =
          used.surely.contains(file) && (compiled == own_files.front() || IsBelow(compiled, root) ||
                                         (is_configured_here && IsBelow(compiled, cmake_folder)));
      if (is_sure) return LateEdit{fs::proximate(root / file), true};
      const bool may_matter = file.ends_with("CMakeLists.txt")
                                  ? is_configured_here
                                  : used.perhaps.contains(file) || used.surely.contains(file);
      if (may_matter && !found && time_of(root / file) > last_build)
        found = {fs::proximate(root / file)};
    }
  }
  return found;
}

}  // namespace spikebench
