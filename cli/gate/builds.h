// Builds of commits and of the working tree, kept inside the git folder. The user's own tree is
// only read.
#pragma once

#include <string>

#include "cli/gate/repository.h"
#include "support/error.h"

namespace spikebench {

class Builds {
 public:
  // `command` runs in sh at the root of each tree, and must leave `program` below it. Waits for any
  // other gate in this repository.
  Builds(Repository repository, std::string command, Path program);

  // Each returns the root of the built tree. Both throw UserError.
  Path OfCommit(const std::string& commit);
  Path OfWorkingTree();

 private:
  [[nodiscard]] Path TreeOf(const std::string& name) const;
  void Build(const Path& tree, const std::string& what) const;
  void ForgetOldTrees() const;

  Repository repository_;
  std::string command_;
  std::string recipe_;
  Path program_;
  Path cache_;
  FolderLock lock_;
};

}  // namespace spikebench
