// The options and the output that `compare`, `check` and `gate` share.
#pragma once

#include <string>

#include "support/command_line.h"
#include "support/files.h"
#include "tool/plan/policy.h"
#include "tool/render/report/report.h"
#include "tool/verdict/comparison.h"

namespace spikebench {

struct VerdictOptions {
  std::string format = "text";
  std::string threshold;
  std::string policy;
  std::string out;
  bool strict = false;
};

void AddVerdictOptions(Command& command, VerdictOptions& options, double default_threshold);

// The defaults, then the policy file if one is named, then --threshold.
Policy LoadPolicy(const VerdictOptions& options, double default_threshold);

// By the variable CI, which GitHub, GitLab and most others set.
bool InCi();

// A run that ends in an error must not leave an older run's verdict to be read as its own.
// `more` are the command's own files in the --out folder.
void RemoveOldReports(const VerdictOptions& options, const std::vector<const char*>& more = {});

// Finds the causes of the slower rows, within what is left of the budget, and adds them to the log.
// Then it writes the samples to the --out folder.
void DiagnoseAndRecord(RecordedRun& run, Comparison& comparison, const VerdictOptions& options,
                       SteadyClock::time_point limit);

// Without the host's name and the program's path, as CI publishes such files.
void WritePublishedResults(const Path& file, Results results);

// Writes every format to the --out folder and prints the chosen one. Returns the exit code.
// `beside` is what the HTML report shows after the verdict.
int Conclude(Comparison comparison, const VerdictOptions& options, Report beside,
             bool only_changes = false);

}  // namespace spikebench
