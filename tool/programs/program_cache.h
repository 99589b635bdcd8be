// The user's own record of the programs that made baselines, in $XDG_CACHE_HOME/spikebench, or the
// same below ~/.cache.
#pragma once

#include <string>

#include "tool/programs/loaded_files.h"

namespace spikebench {

// A short text that differs for programs with other bytes or arguments.
std::string FingerprintOf(const BenchmarkProgram& program);

// Copies the program, the `companions` that it starts from its own folder, their own shared
// libraries, and what it loads. The copy stays for as long as a baseline below `baselines` names
// the identifier that is returned. Throws UserError.
std::string KeepProgram(const BenchmarkProgram& program, const std::vector<Path>& companions,
                        const LoadedFiles& loaded, const Path& baselines);

// `like`, but with the copy as its file. Throws UserError if the copy is gone or damaged.
BenchmarkProgram KeptProgram(const std::string& id, BenchmarkProgram like);

// A command may hold secrets, so it stays out of the baseline. Throws UserError.
void KeepBuildCommand(const Origin& origin, const std::string& command);

// Nothing unless this user has saved exactly this origin.
std::optional<std::string> KeptBuildCommand(const Origin& origin);

}  // namespace spikebench
