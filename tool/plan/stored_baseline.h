// All that is stored of one program: this machine's times, the kept program, and the counts.
#pragma once

#include <optional>
#include <set>

#include "tool/plan/program_under_test.h"

namespace spikebench {

struct Stored {
  std::optional<Results> times{};
  std::optional<Counts> counts{};
  Path counts_file{};
  std::vector<std::string> notes{};  // Of baselines that nearly fit.
};

// `others` are the names of the run's other programs. A program that was saved beside a namesake
// gets back the name with its folder. Throws UserError for a damaged file.
Stored LoadStored(ProgramUnderTest& tested, const Path& folder, const RunSettings& settings,
                  const std::vector<std::string>& others);

// The programs with a baseline here, or with counts, whose file names one of the patterns matches.
std::set<std::string> StoredProgramsLike(const std::vector<std::string>& patterns,
                                         const Path& folder, const Context& context);

struct Saved {
  std::vector<Path> files;
  std::vector<std::string> notes{};
};

// Stores a run of the program, with what the settings allow of the program itself. `count` counts
// the benchmarks that it is given, and is empty if no counts are to be saved. Rows of the selection
// whose benchmarks are gone are dropped.
using CountingFunction =
    std::function<std::map<std::string, InstructionCount>(const ProgramUnderTest&)>;
Saved SaveProgram(const ProgramUnderTest& tested, Results results, const Path& folder,
                  const RunSettings& settings, const CountingFunction& count);

Path GpuCodeFile(const Path& folder, const Counts& code);

// Replaces the stored counts of the selected GPU kernels, and returns their file.
Path SaveGpuCode(const ProgramUnderTest& tested, const Counts& code, const Path& folder);

}  // namespace spikebench
