#include "tool/programs/snapshot.h"

#include <algorithm>
#include <fstream>

#include "support/error.h"
#include "support/text.h"
#include "tool/programs/repository.h"

namespace spikebench {
namespace {

namespace fs = std::filesystem;

bool IsCompiled(const Path& file) {
  std::string start(4, '\0');
  std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start));
  return start == "\177ELF" || start == "!<ar" || start == "\xcf\xfa\xed\xfe";
}

// Build tools do not notice every edit to these, such as a new default for a cached option.
bool DescribesTheBuild(const Path& file) {
  const std::string name = Slug(file.filename().string());
  return name.starts_with("cmake") || name.starts_with("meson") || name.starts_with("configure") ||
         name.ends_with("makefile") || file.extension() == ".cmake" || file.extension() == ".mk";
}

// Leaves out build products that nobody told git to ignore. A build folder holds paths into the
// user's own tree, and a stale program would pass for an up-to-date one.
std::vector<std::string> UntrackedSources(const Path& repository) {
  std::vector<std::string> files =
      Split(Git(repository, {"ls-files", "-z", "--others", "--exclude-standard"}), '\0');
  std::vector<std::string> build_folders;
  for (const Path file : files) {
    if (file.filename() == "CMakeCache.txt" || file.filename() == "meson-info.json") {
      const Path folder =
          file.extension() == ".txt" ? file.parent_path() : file.parent_path().parent_path();
      build_folders.push_back(folder.empty() ? file.string() : folder.string() + "/");
    }
  }
  std::erase_if(files, [&](const std::string& file) {
    return IsCompiled(repository / file) ||
           std::ranges::any_of(build_folders,
                               [&](const auto& folder) { return file.starts_with(folder); });
  });
  return files;
}

enum class Untracked : bool { kLeaveOut, kInclude };

void ListSources(const Path& root, const Path& prefix, Untracked untracked, FileSet& sources) {
  std::vector<std::string> files = Split(Git(root / prefix, {"ls-files", "-z"}), '\0');
  if (untracked == Untracked::kInclude)
    std::ranges::move(UntrackedSources(root / prefix), std::back_inserter(files));
  for (const std::string& file : files) {
    const Path relative = prefix / file;
    const fs::file_status status = fs::symlink_status(root / relative);
    if (fs::is_regular_file(status) || fs::is_symlink(status)) {
      sources.insert(relative.string());
    } else if (fs::is_directory(status) && fs::exists(root / relative / ".git")) {
      ListSources(root, relative, untracked, sources);  // A submodule.
    }
  }
}

bool SameFile(const Path& a, const Path& b) {
  const fs::file_status first = fs::symlink_status(a);
  const fs::file_status second = fs::symlink_status(b);
  if (first.type() != second.type()) return false;
  if (fs::is_symlink(first)) return fs::read_symlink(a) == fs::read_symlink(b);
  return first.permissions() == second.permissions() && HaveSameBytes(a, b);
}

// A link stands for all that is below it, so that nothing is ever written through its copy.
void ListData(const Path& root, const Path& named, FileSet& files) {
  Path path;
  for (const Path& part : named) {
    if (part == ".git") return;
    if (!part.empty()) path /= part;
    if (fs::is_symlink(root / path)) break;
  }
  const fs::file_status status = fs::symlink_status(root / path);
  if (fs::is_directory(status)) {
    for (const fs::directory_entry& entry : fs::directory_iterator(root / path))
      ListData(root, (path / entry.path().filename()).lexically_normal(), files);
  } else if (fs::is_regular_file(status) || fs::is_symlink(status)) {
    files.insert(path.string());
  }
}

std::vector<std::string> ReadManifest(const Path& manifest) {
  return Split(fs::exists(manifest) ? ReadFile(manifest) : "", '\0');
}

}  // namespace

bool HaveSameBytes(const Path& a, const Path& b) {
  std::ifstream first(a, std::ios::binary);
  std::ifstream second(b, std::ios::binary);
  return first && second && fs::file_size(a) == fs::file_size(b) &&
         std::equal(std::istreambuf_iterator(first), {}, std::istreambuf_iterator(second));
}

FileSet FindData(const Path& root, const std::vector<std::string>& patterns) {
  FileSet data;
  for (const std::string& pattern : patterns) {
    const std::string what = "\"data\" in the policy names '" + Printable(pattern) + "', which ";
    const Path named = Path(pattern).lexically_normal();
    if (named.empty() || named.is_absolute() || *named.begin() == "..")
      throw UserError(what + "is not a path from the repository's root to something in it");
    const std::vector<Path> matches = Glob(root, pattern);
    if (matches.empty()) throw UserError(what + "matches nothing in " + Shown(root));
    for (const Path& match : matches) {
      if (std::ranges::count(match, "..") == 0) ListData(root, match, data);  // `.*` matches `..`.
    }
  }
  FileSet tracked;
  if (!data.empty()) ListSources(root, {}, Untracked::kLeaveOut, tracked);
  for (const std::string& file : tracked) data.erase(file);
  return data;
}

bool Mirror(const Path& root, const FileSet& files, const Path& copy, const Path& manifest) {
  bool changed = false;
  for (const std::string& file : ReadManifest(manifest)) {
    std::error_code already_gone;
    if (!files.contains(file)) changed |= fs::remove(copy / file, already_gone);
  }
  WriteAtomically(manifest, Join({files.begin(), files.end()}, std::string(1, '\0')));
  for (const std::string& file : files) {
    if (SameFile(root / file, copy / file)) continue;
    fs::remove_all(copy / file);
    fs::create_directories((copy / file).parent_path());
    fs::copy(root / file, copy / file, fs::copy_options::copy_symlinks);
    changed = true;
  }
  return changed;
}

void UpdateSnapshot(const Path& root, const FileSet& data, const Path& copy, const Path& manifest) {
  FileSet sources = data;
  ListSources(root, {}, Untracked::kInclude, sources);
  const auto changes_the_build = [&](const std::string& file) {
    return DescribesTheBuild(file) &&
           !(sources.contains(file) && SameFile(root / file, copy / file));
  };
  if (std::ranges::any_of(sources, changes_the_build) ||
      std::ranges::any_of(ReadManifest(manifest), changes_the_build)) {
    fs::remove_all(copy);
  }
  Mirror(root, sources, copy, manifest);
}

}  // namespace spikebench
