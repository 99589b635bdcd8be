#include "tool/programs/checkout.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <map>

#include "support/error.h"
#include "support/terminal.h"
#include "support/text.h"
#include "tool/programs/repository.h"

namespace spikebench {
namespace {

namespace fs = std::filesystem;

// A repository of the user's. `root` is empty for a submodule that is no longer checked out.
struct Lender {
  Path root;
  Path git_folder;
};

Lender LenderAt(const Path& root) { return {root, Git(root, {"rev-parse", "--absolute-git-dir"})}; }

// With these, git reads the lender's objects and settings, but writes only below `tree`.
std::vector<std::string> VariablesOf(const Lender& lender, const Path& tree) {
  return {"GIT_DIR=" + lender.git_folder.string(), "GIT_WORK_TREE=" + tree.string(),
          "GIT_INDEX_FILE=" + (tree / ".git/index").string()};
}

// What all worktrees of the lender share.
Path CommonFolder(const Lender& lender) {
  const Path pointer = lender.git_folder / "commondir";
  return fs::exists(pointer) ? fs::canonical(lender.git_folder / Trim(ReadFile(pointer)))
                             : lender.git_folder;
}

bool IsCheckedOut(const Path& folder) { return fs::exists(folder / ".git"); }

struct Index {
  std::vector<std::string> files;
  std::map<std::string, std::string> submodules;  // The commit at each path.
};

Index IndexOf(const Path& root) {
  Index index;
  for (const std::string& entry : Split(Git(root, {"ls-files", "-z", "--stage"}), '\0')) {
    const size_t tab = entry.find('\t');
    const std::vector<std::string> fields = Split(entry.substr(0, tab), ' ');
    if (fields[0] == "160000") {
      index.submodules[entry.substr(tab + 1)] = fields[1];
    } else {
      index.files.push_back(entry.substr(tab + 1));
    }
  }
  return index;
}

// The name of the submodule at each path.
std::map<std::string, std::string> SubmoduleNames(const Path& root) {
  static const RE2 setting(R"(submodule\.(\C+?)\.path\n(\C*))");
  std::map<std::string, std::string> names;
  if (root.empty()) return names;
  const auto listed = TryGit(
      root, {"config", "-z", "--file=.gitmodules", "--get-regexp", R"(^submodule\..+\.path$)"});
  for (const std::string& entry : Split(listed.value_or(""), '\0')) {
    if (std::string name, path; RE2::FullMatch(entry, setting, &name, &path)) names[path] = name;
  }
  return names;
}

// `git clone --shared` would copy all objects of a shallow clone, and a worktree would share the
// user's configuration, to which `git submodule update --init` writes.
void BorrowObjects(const Lender& lender, const std::string& commit, const Path& tree) {
  const Path own = tree / ".git";
  const Path common = CommonFolder(lender);
  fs::create_directories(tree);
  const auto ask = [&](const std::vector<std::string>& arguments) {
    return Git(tree, arguments, VariablesOf(lender, tree));
  };
  if (!fs::is_directory(own)) fs::remove(own);
  Git(tree, {"init", "--quiet", "--template="},
      {"GIT_DEFAULT_REF_FORMAT=files",
       "GIT_DEFAULT_HASH=" + ask({"rev-parse", "--show-object-format"})});
  WriteAtomically(own / "objects/info/alternates", (common / "objects").string() + "\n");
  fs::remove(own / "shallow");
  if (fs::exists(common / "shallow")) fs::copy_file(common / "shallow", own / "shallow");
  const std::string refs = ask({"for-each-ref", "--format=%(objectname) %(refname)", "refs/heads",
                                "refs/remotes", "refs/tags"});
  WriteAtomically(own / "packed-refs", refs.empty() ? "" : refs + "\n");
  WriteAtomically(own / "HEAD", commit + "\n");
  Git(tree, {"config", "include.path", common / "config"});
}

// The SHA-256 of the content, if the file is an LFS pointer.
std::optional<std::string> LfsObjectOf(const Path& file) {
  constexpr size_t kPointerBytes = 1024;
  static const RE2 pointer(R"(^version https://git-lfs\.\C*?\noid sha256:([0-9a-f]{64})[^0-9a-f])");
  if (!fs::is_regular_file(fs::symlink_status(file)) || fs::file_size(file) >= kPointerBytes)
    return std::nullopt;
  std::string object;
  return RE2::PartialMatch(ReadFile(file), pointer, &object) ? std::optional(object) : std::nullopt;
}

// Reads the store itself, because a CI job's image often lacks the git-lfs that filled it. Returns
// whether the file has changed.
bool FillLfsFile(const Lender& lender, const Path& tree, const std::string& file) {
  const std::optional<std::string> object = LfsObjectOf(tree / file);
  if (!object) return false;
  const Path store = CommonFolder(lender) / "lfs/objects";
  const bool user_has_file = !lender.root.empty() && fs::exists(lender.root / file);
  if (user_has_file ? LfsObjectOf(lender.root / file).has_value() : !fs::exists(store))
    return false;
  const Path stored = store / object->substr(0, 2) / object->substr(2, 2) / *object;
  const TemporaryFolder downloads;
  if (!fs::exists(stored)) {
    PrintMessage("Asking git-lfs for another version of " + Printable(file) + ".");
    std::vector<std::string> command = VariablesOf(lender, tree);
    command.insert(command.end(),
                   {"GIT_TERMINAL_PROMPT=0", "GIT_LFS_SKIP_SMUDGE=0", "sh", "-c",
                    R"(git lfs smudge <"$1" >"$2")", "sh", file, downloads / "file"});
    const Exit exit = RunToEnd({.command = WithoutGitHookVariables(command), .folder = tree});
    if (!exit.failure.empty()) {
      throw UserError(fmt::format("the LFS store lacks a version of {}, and git lfs {}",
                                  Printable(file), DescribeFailure(exit, 3, ": ")));
    }
  }
  const fs::perms permissions = fs::status(tree / file).permissions();
  fs::copy_file(fs::exists(stored) ? stored : downloads / "file", tree / file,
                fs::copy_options::overwrite_existing);
  fs::permissions(tree / file, permissions);
  return true;
}

void CheckOutFrom(const Lender& lender, const std::string& commit, const Path& tree);

void CheckOutSubmodules(const Lender& lender, const Index& index, const Path& tree) {
  if (index.submodules.empty()) return;
  auto names = SubmoduleNames(tree);
  const auto names_today = SubmoduleNames(lender.root);
  for (const auto& [path, commit] : index.submodules) {
    const std::string name = names[path];
    const auto moved = std::ranges::find(names_today, name, [](auto& pair) { return pair.second; });
    const std::string path_today = moved == names_today.end() ? path : moved->first;
    const Lender removed{{}, lender.git_folder / "modules" / name};
    if (!lender.root.empty() && IsCheckedOut(lender.root / path_today)) {
      const Path root = lender.root / path_today;
      try {
        CheckOutFrom(LenderAt(root), Repository(root).Resolve(commit), tree / path);
      } catch (const UserError& error) {
        throw UserError(fmt::format("in the submodule {}: {}", Printable(path), error.what()));
      }
    } else if (name.empty() || names_today.contains(path_today)) {
      continue;  // The user has left it out.
    } else if (TryGit(tree, {"cat-file", "-e", commit}, VariablesOf(removed, tree))) {
      CheckOutFrom(removed, commit, tree / path);
    } else if (!lender.root.empty()) {
      PrintMessage("Cloning the submodule " + Printable(path) + ", which has since been removed.");
      if (!TryGit(tree, {"submodule", "update", "--init", "--recursive", "--", path}))
        PrintMessage("It could not be cloned, so the build goes on without it.");
    }
  }
}

void CheckOutFrom(const Lender& lender, const std::string& commit, const Path& tree) {
  BorrowObjects(lender, commit, tree);
  // The lender does this, since it has the filters and can fetch what a partial clone lacks.
  std::vector<std::string> arguments;
  for (const char* setting :
       {"core.splitIndex=false", "core.fsmonitor=", "index.sparse=false", "submodule.recurse=false",
        "filter.lfs.process=", "filter.lfs.smudge=", "filter.lfs.clean=",
        "filter.lfs.required=false"})
    arguments.insert(arguments.end(), {"-c", setting});
  arguments.insert(arguments.end(), {"read-tree", "--reset", "-u", commit});
  Git(tree, arguments, VariablesOf(lender, tree));
  const Index index = IndexOf(tree);
  bool filled = false;
  for (const std::string& file : index.files) filled |= FillLfsFile(lender, tree, file);
  // git would take a file that no longer has its pointer's size for an edited one.
  if (filled) Git(tree, {"read-tree", commit});
  CheckOutSubmodules(lender, index, tree);
}

}  // namespace

void CheckOut(const Path& root, const std::string& commit, const Path& tree) {
  CheckOutFrom(LenderAt(root), commit, tree);
}

void LendRepository(const Path& root, const Path& copy) {
  BorrowObjects(LenderAt(root), Git(root, {"rev-parse", "HEAD"}), copy);
  Git(copy, {"read-tree", "HEAD"});
  for (const auto& submodule : IndexOf(copy).submodules)
    Git(copy, {"update-index", "--force-remove", "--", submodule.first});
  for (auto [path, commit] : IndexOf(root).submodules) {
    fs::create_directories(copy / path);
    if (IsCheckedOut(root / path)) {
      LendRepository(root / path, copy / path);
      commit = Git(root / path, {"rev-parse", "HEAD"});
    }
    Git(copy, {"update-index", "--add", "--replace", "--cacheinfo", "160000", commit, path});
  }
}

std::string DescribeCheckout(const Path& root) {
  const Index index = IndexOf(root);
  std::string text;
  for (const std::string& file : index.files) {
    if (LfsObjectOf(root / file)) text += file + "\n";
  }
  for (const auto& [path, commit] : index.submodules) {
    if (IsCheckedOut(root / path)) text += path + "{" + DescribeCheckout(root / path) + "}";
  }
  return text;
}

}  // namespace spikebench
