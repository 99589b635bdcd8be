// Builds of commits and of the working tree, kept inside the git folder. The user's own tree is
// only read.
#pragma once

#include <string>

#include "support/error.h"
#include "tool/programs/repository.h"

namespace spikebench {

// `command` runs in sh at the root of a tree, and must leave one of `programs` below it.
struct Recipe {
  std::string command;
  std::vector<std::string> programs;  // Paths or glob patterns.
  std::vector<std::string> data{};    // Patterns of files outside git that each tree needs.
};

// The executable files that the patterns name, as paths from `root`, in the patterns' order.
std::vector<Path> ProgramsIn(const Path& root, const std::vector<std::string>& patterns);

class Builds {
 public:
  // Waits for any other gate in this repository.
  Builds(Repository repository, Recipe recipe);

  // For the builds from now on.
  void Follow(Recipe recipe);

  // Each returns the root of the built tree. Both throw UserError.
  Path OfCommit(const std::string& commit);
  Path OfWorkingTree();

 private:
  [[nodiscard]] Path TreeOf(const std::string& name) const;
  void Build(const Path& tree, const std::string& what) const;
  void ForgetOldTrees() const;

  Repository repository_;
  Recipe recipe_;
  std::string recipe_hash_;
  Path cache_;
  FolderLock lock_;
};

}  // namespace spikebench
