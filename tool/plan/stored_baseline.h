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

// For each benchmark of a new run: its name in the baseline, and its cost over that of its first
// save.
using Drifts = std::map<std::string, std::pair<std::string, Ratio>>;

// Gives each row of a run that is to be saved its record. Every count of it is older from now on,
// but for that in `own_counts`.
void RecordSave(Results& run, const std::optional<Results>& stored, const Drifts& drifts,
                const Path& folder, const Path& own_counts = {});

// Times and counts can be saved apart, and the later save is the baseline.
enum class CountsAge : uint8_t { kOlder, kSame, kNewer };
CountsAge AgeOf(const InstructionCount& count, const Benchmark& times);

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
                  const RunSettings& settings, const CountingFunction& count,
                  const Drifts& drifts = {});

Path GpuCodeFile(const Path& folder, const Counts& code);

// Replaces the stored counts of the selected GPU kernels, and returns their file.
Path SaveGpuCode(const ProgramUnderTest& tested, const Counts& code, const Path& folder);

}  // namespace spikebench
