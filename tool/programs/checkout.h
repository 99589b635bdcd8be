// Gives a build's tree, and each submodule in it, a git repository of its own that borrows the
// user's objects. A build can then run any git command without changing the user's repository.
#pragma once

#include <string>

#include "support/files.h"

namespace spikebench {

// Fills `tree` with a commit of the repository at `root`. What the user has left out, be it a
// submodule or the content of an LFS file, is left out here too. The network is used only for what
// is nowhere on disk. Throws UserError.
void CheckOut(const Path& root, const std::string& commit, const Path& tree);

// For a copy of the working tree at `root`. Each submodule is recorded at the commit that the user
// has checked out, so `git submodule update` keeps it there.
void LendRepository(const Path& root, const Path& copy);

// A text that changes when the user checks out or leaves out a submodule or an LFS file.
std::string DescribeCheckout(const Path& root);

}  // namespace spikebench
