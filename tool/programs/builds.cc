#include "tool/programs/builds.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include <unistd.h>
#include "support/pattern.h"
#include "support/terminal.h"
#include "support/text.h"
#include "tool/programs/checkout.h"
#include "tool/programs/link_record.h"
#include "tool/programs/snapshot.h"

namespace spikebench {
namespace {

namespace fs = std::filesystem;

constexpr size_t kTreesKept = 5;
constexpr size_t kLinesShown = 15;
constexpr ptrdiff_t kLinesBefore = 3;
// As long as a short hash, so that both sides' paths, and so their programs' layouts, match.
constexpr std::string_view kWorkingTree = "working-tree";

Path Beside(const Path& tree, const char* extension) { return Path(tree).concat(extension); }

// A build that another compiler or other flags made must not be used again.
std::string DescribeToolchain() {
  return RunToEnd(
             {{"sh", "-c",
               R"(echo "$CC;$CXX;$CFLAGS;$CXXFLAGS;$CPPFLAGS;$LDFLAGS"; ${CXX:-c++} --version)"}})
      .output;
}

// The first error is the cause, and pages may follow it. Without one, all of the log.
std::string FromFirstError(const Path& log) {
  static const Pattern error(
      "(^|[ :])error: |^CMake Error|undefined reference|multiple definition");
  std::vector<std::string> lines = Split(ReadFile(log), '\n');
  const auto first =
      std::ranges::find_if(lines, [](const auto& line) { return error.Finds(line); });
  if (first != lines.end()) {
    lines.erase(lines.begin(), first - std::min(first - lines.begin(), kLinesBefore));
    lines.resize(std::min(lines.size(), kLinesShown));
  }
  return Join(lines, "\n");
}

}  // namespace

std::vector<Path> ProgramsIn(const Path& root, const std::vector<std::string>& patterns) {
  std::vector<Path> programs;
  for (const std::string& pattern : patterns) {
    for (const Path& file : Glob(root, pattern)) {
      const bool is_library = file.filename().string().find(".so") != std::string::npos &&
                              file.filename().string().starts_with("lib");
      if (fs::is_regular_file(root / file) && access((root / file).c_str(), X_OK) == 0 &&
          !is_library && std::ranges::count(programs, file) == 0)
        programs.push_back(file);
    }
  }
  return programs;
}

Builds::Builds(Repository repository, Recipe recipe)
    : repository_(std::move(repository)),
      cache_(repository_.GitFolder() / "spikebench"),
      lock_(cache_, [announced = false]() mutable {
        if (!std::exchange(announced, true)) PrintMessage("Waiting for another gate to finish.");
        SleepUntilSignal(SecondsFromNow(0.2));
      }) {
  Follow(std::move(recipe));
}

void Builds::Follow(Recipe recipe) {
  recipe_ = std::move(recipe);
  // A build holds its own path, such as that of its libraries, so it cannot be moved.
  recipe_hash_ = ShortHash(Join({recipe_.command, Join(recipe_.data, "\n"), DescribeToolchain(),
                                 DescribeCheckout(repository_.Root()), cache_ / "linkers"},
                                "\n"));
}

Path Builds::TreeOf(const std::string& name) const {
  return cache_ / (name.substr(0, kWorkingTree.size()) + "-" + recipe_hash_);
}

void Builds::Build(const Path& tree, const std::string& what) const {
  const Path log = fs::absolute(Beside(tree, ".log"));
  PrintMessage(fmt::format("Building {}, with its output in {}", what, Shown(fs::proximate(log))));
  const std::string script = "exec >\"$1\" 2>&1 && shift\n" + recipe_.command;
  const auto build_with = [&](const std::vector<std::string>& variables) {
    return RunToEnd({.command = WithoutGitHookVariables({"sh", "-c", script, "sh", log}),
                     .folder = tree,
                     .variables = variables});
  };
  Exit exit =
      build_with(VariablesThatRecordLinks(fs::absolute(tree), fs::absolute(cache_ / "linkers")));
  if (!exit.failure.empty() && HasMissedALinker(tree)) exit = build_with({});
  if (!exit.failure.empty()) {
    exit.output = FromFirstError(log);
    throw UserError(fmt::format("the build of {} {}\nIts whole output is in {}", what,
                                DescribeFailure(exit, kLinesShown, "\n  "), Shown(log)));
  }
  std::vector<Path> programs = ProgramsIn(tree, recipe_.programs);
  if (programs.empty()) {
    throw UserError(fmt::format("the build of {} left no {} in {}; is --program right?", what,
                                Printable(Join(recipe_.programs, " or ")), Shown(tree)));
  }
  for (Path& program : programs) program = tree / program;
  ForgetOldLinks(tree, programs);
}

Path Builds::OfCommit(const std::string& commit) {
  Path tree = TreeOf(commit);
  const Path built = Beside(tree, ".built");
  const FileSet data = FindData(repository_.Root(), recipe_.data);
  const bool kept = fs::remove(built) && !ProgramsIn(tree, recipe_.programs).empty();
  if (!kept) {
    fs::remove_all(tree);
    fs::remove(Beside(tree, ".files"));
    WriteAtomically(Beside(tree, ".log"), "");
    ForgetOldTrees();
    CheckOut(repository_.Root(), commit, tree);
  }
  // A build may copy the data, or compile it in.
  const bool has_new_data = Mirror(repository_.Root(), data, tree, Beside(tree, ".files"));
  if (!kept || has_new_data) Build(tree, repository_.Describe(commit));
  WriteAtomically(built, commit + "\n");
  fs::last_write_time(Beside(tree, ".log"), fs::file_time_type::clock::now());
  return tree;
}

Path Builds::OfWorkingTree() {
  Path tree = TreeOf(std::string(kWorkingTree));
  const Path& root = repository_.Root();
  UpdateSnapshot(root, FindData(root, recipe_.data), tree, Beside(tree, ".files"));
  LendRepository(root, tree);
  Build(tree, "the working tree");
  return tree;
}

// A tree's log is touched whenever it is used.
void Builds::ForgetOldTrees() const {
  std::vector<fs::directory_entry> logs;
  for (const fs::directory_entry& entry : fs::directory_iterator(cache_)) {
    if (entry.path().extension() == ".log") logs.push_back(entry);
  }
  std::ranges::sort(logs, std::greater(), [](const auto& log) { return log.last_write_time(); });
  for (size_t i = kTreesKept; i < logs.size(); ++i) {
    for (const char* extension : {".built", ".files", ".links", "", ".log"}) {
      fs::remove_all(Path(logs[i].path()).replace_extension(extension));
    }
  }
}

}  // namespace spikebench
