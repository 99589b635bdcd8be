// Notes how a build links its files, with no change to the build. g++ and clang look for their
// linker in COMPILER_PATH first, and there they find this program under the linkers' names.
#pragma once

#include <optional>

#include "support/child.h"

namespace spikebench {

// A link, with copies of its objects, which a build may delete.
struct LinkRecord {
  Path folder;  // The record's own.
  Launch launch;
  double seconds = 0;
};

// The variables under which a build of `tree` leaves its records. `linkers` is a folder to use.
std::vector<std::string> VariablesThatRecordLinks(const Path& tree, const Path& linkers);

// Whether the last build asked for a linker that only its compiler can find.
bool HasMissedALinker(const Path& tree);

// Drops the records of all files that the build has replaced or deleted, but for `used`.
void ForgetOldLinks(const Path& tree, const std::vector<Path>& used);

// It goes by the file's bytes, so the build may have copied or renamed it.
std::optional<LinkRecord> RecordOfLink(const Path& tree, const Path& file);

// Throws UserError if linking again would give other code than the build's own link did.
void RequireUnchangedInputs(const LinkRecord& record);

// The objects and archives that it took from outside its tree, each as its time then, a space and
// its path.
std::vector<std::string> InputsFromOutside(const LinkRecord& record);

// If this program was started as a linker, runs the real one and returns its exit status.
std::optional<int> RunAsLinker(const std::vector<std::string>& command);

}  // namespace spikebench
