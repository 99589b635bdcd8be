// Copies of the user's files. Unchanged files keep their times, so builds there are incremental.
// A `manifest` remembers what was copied, which tells deleted files from build products.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "support/files.h"

namespace spikebench {

using FileSet = std::set<std::string>;  // Paths from a tree's root.

bool HaveSameBytes(const Path& a, const Path& b);

// The files outside git that the patterns name, with all that is below a named folder. Throws
// UserError if a pattern names nothing, or leads out of the repository.
FileSet FindData(const Path& root, const std::vector<std::string>& patterns);

// Makes `copy` hold these files as they are at `root`, and returns whether that changed it.
bool Mirror(const Path& root, const FileSet& files, const Path& copy, const Path& manifest);

// Mirrors `data` and the files of the working tree that git does not ignore, committed or not. The
// copy starts afresh when the build's own description changes.
void UpdateSnapshot(const Path& root, const FileSet& data, const Path& copy, const Path& manifest);

}  // namespace spikebench
