// Baselines on disk: a folder for each machine, with a file for the suite on its CPU, one for
// each device, and one for each other program.
#pragma once

#include <optional>
#include <vector>

#include "support/files.h"
#include "tool/results/results.h"

namespace spikebench {

// Throws UserError if rows of that context would mix two tunings in the baseline.
void RequireSameTuning(const Results& baseline, const Context& context);

struct StoredBaseline {
  Path file;
  Results results;
};

// ./baselines where that exists, else a folder among the user's data.
Path DefaultBaselineFolder();

// A program's name as a part of a file's name. Different names give different parts.
std::string FileStemOf(const std::string& program);

// Where the rows of the machine and program that `context` describes are kept, but for a device's.
Path BaselineFile(const Path& folder, const Context& context);

// The rows for the machine and devices that `context` describes; nothing if there are none.
// Throws UserError for a file that is damaged or belongs to another machine.
std::optional<Results> LoadBaseline(const Path& folder, const Context& context);

// The same for a file that is to be adopted. A program's own JSON does not name the processor, so
// it also replaces what was saved on a machine with its cores and caches.
std::optional<Results> LoadBaselineReplacedBy(const Path& folder, const Context& context);

// The baseline of a program that has been renamed: the only one of this machine that has most of
// `benchmarks`, and belongs to none of the programs `taken`.
std::optional<Results> FindBaselineByNames(const Path& folder, const Context& context,
                                           const std::vector<std::string>& benchmarks,
                                           const std::vector<std::string>& taken);

// The names of the programs, other than the suite, that have a baseline on the machine of that
// program.
std::vector<std::string> ProgramsWithBaselines(const Path& folder, const Context& context);

// The program's baselines for the same processor with other numbers of cores.
std::vector<Path> BaselinesOfOtherCoreCounts(const Path& folder, const Context& context);

// Replaces the rows that `results` has a time for, drops those in `retired`, and keeps the others.
// Returns the files that it wrote. Throws UserError before it changes any.
std::vector<Path> SaveBaseline(const Path& folder, const Results& results,
                               const std::vector<std::string>& retired = {});

std::vector<StoredBaseline> ListBaselines(const Path& folder);

}  // namespace spikebench
