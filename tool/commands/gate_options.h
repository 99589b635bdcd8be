// The options that say which programs to build and run, and how.
#pragma once

#include <string>
#include <vector>

#include "support/command_line.h"
#include "tool/plan/two_builds.h"
#include "tool/programs/builds.h"

namespace spikebench {

struct PairingOptions {
  std::string filter;
  std::string exclude;
  std::string preset;
  std::string method;
  std::string shard;
  std::string build;
  std::vector<std::string> programs;
  std::vector<std::string> arguments;
  std::optional<double> budget_s;
  std::optional<double> timeout_s;
  int jobs = 0;

  bool operator==(const PairingOptions&) const = default;
};

inline constexpr const char* kUsualPolicyFile = "ci/gate.json";

// --filter, --exclude, --argument and --timeout.
void AddFilterOptions(Command& command, PairingOptions& options);

// Those, with all that `gate` and `bisect` share.
void AddPairingOptions(Command& command, PairingOptions& options);

// --budget and --jobs.
void AddBudgetOptions(Command& command, PairingOptions& options);

void AddShardOption(Command& command, PairingOptions& options);
void AddMethodOption(Command& command, PairingOptions& options, const std::string& help);
std::optional<Method> MethodOf(const PairingOptions& options);

// `named` if it is given, else the usual file below `root` if that exists, else nothing.
std::string ChoosePolicyFile(const std::string& named, const Path& root);

// The policy, with what the options change in it.
RunSettings SettingsOf(Policy policy, const PairingOptions& options);

// Throws UserError if the policy does not say which program the build makes.
Recipe RecipeOf(const Policy& policy);

// It runs in the policy's directory below `root`, which is empty for here.
Build BuildOf(std::string label, const Path& program, const Policy& policy, const Path& root = {});

// The programs below `root`. Throws UserError for a pattern that names none.
std::vector<Path> RequirePrograms(const Path& root, const std::vector<std::string>& patterns);

struct Tree {
  std::string label;
  Path root;
  std::vector<std::string> programs;  // Paths or patterns.
  bool is_built_by_gate = true;
};

// Matches two trees' programs by their paths. A tree's only program matches the other's only one.
std::vector<ProgramPair> PairPrograms(const Tree& base, const Tree& now, const Policy& policy);

}  // namespace spikebench
