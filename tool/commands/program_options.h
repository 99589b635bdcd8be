// The options with which `check`, `run` and `baseline save` choose programs and benchmarks.
#pragma once

#include <memory>

#include "tool/commands/commands.h"
#include "tool/commands/gate_options.h"
#include "tool/plan/stored_baseline.h"

namespace spikebench {

inline constexpr double kCheckThreshold = 0.05;

// This project's suite with its own options, which the gate-only build does not have.
class SuiteSelector {
 public:
  SuiteSelector() = default;
  SuiteSelector(const SuiteSelector&) = delete;
  SuiteSelector& operator=(const SuiteSelector&) = delete;
  virtual ~SuiteSelector() = default;

  // One of its options that the call gives; empty if it gives none.
  [[nodiscard]] virtual std::string OptionInUse() const = 0;

  // Throws UserError for a selection that is wrong or empty.
  [[nodiscard]] virtual ProgramUnderTest Select(const std::string& filter,
                                                const std::string& exclude) const = 0;

  // Keeps the rows that the options name, with no preset by default.
  virtual void Narrow(Results& results) const = 0;
};

struct ProgramOptions {
  PairingOptions programs;
  int processes = 0;
  std::shared_ptr<SuiteSelector> suite;
};

void AddProgramOptions(Command& command, ProgramOptions& options, SuiteAdder suite,
                       bool is_for_check = false);

// Adds --baselines, --method and --build.
void AddBaselineOptions(Command& command, ProgramOptions& options, std::string& folder,
                        const std::string& method_help);

// `policy` is that of SettingsOf(), and must outlive the programs. Throws UserError.
std::vector<ProgramUnderTest> SelectPrograms(const ProgramOptions& options, const Policy& policy);

}  // namespace spikebench
