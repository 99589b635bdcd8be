#include "tool/commands/gate_options.h"

#include <fmt/format.h>

#include <algorithm>

#include "support/text.h"
#include "tool/plan/program_under_test.h"

namespace spikebench {
namespace {

ShardId ParseShard(const std::string& text) {
  if (text.empty()) return {};
  std::vector<std::string> parts = Split(text, '/');
  if (!Pattern("^[0-9]{1,9}/[0-9]{1,9}$").Finds(text)) parts = {"0", "0"};
  const ShardId shard{std::stoul(parts[0]), std::stoul(parts[1])};
  if (shard.number >= 1 && shard.number <= shard.count && shard.count <= kMostShards) return shard;
  throw UserError(
      fmt::format("--shard takes K/N, such as 2/4, with K from 1 to N and N up to {}, not '{}'",
                  kMostShards, Printable(text)));
}

}  // namespace

void AddFilterOptions(Command& command, PairingOptions& options) {
  command.Add("--filter RE", options.filter, "Only the benchmarks whose names match");
  command.Add("--exclude RE", options.exclude, "Leave out those whose names match this");
  command.Add("--argument TEXT", options.arguments, "Passed to each program; may be repeated");
  command.Add("--timeout SECONDS", options.timeout_s, "After this long a process counts as hung")
      .Within(0.001, 1e6);
}

void AddMethodOption(Command& command, PairingOptions& options, const std::string& help) {
  command.Add("--method NAME", options.method, help).OneOf({"pairs", "counts", "stored"});
}

std::optional<Method> MethodOf(const PairingOptions& options) {
  for (const Method method : {Method::kPairs, Method::kCounts, Method::kStored}) {
    if (Name(method) == options.method) return method;
  }
  return std::nullopt;
}

void AddPairingOptions(Command& command, PairingOptions& options) {
  AddFilterOptions(command, options);
  command.Add("--preset NAME", options.preset, "A set of spikebench-suite's benchmarks")
      .OneOf({"quick", "full"});
  command.Add("--build COMMAND", options.build,
              "Builds a tree, from its root (default: CMake, Release)");
  command.Add("--program PATH", options.programs,
              "What the build makes, from the tree's root; may be a pattern, or repeated");
  AddBudgetOptions(command, options);
}

void AddShardOption(Command& command, PairingOptions& options) {
  command.Add("--shard K/N", options.shard, "Measure only the Kth of N parts, for `gate --merge`");
}

void AddBudgetOptions(Command& command, PairingOptions& options) {
  command.Add("--budget SECONDS", options.budget_s, "Stop measuring after this long")
      .Within(0.001, 1e6);
  command.Add("--jobs N", options.jobs, "Pairs at once (default: one for each core, up to 4)")
      .Within(1, 256);
}

std::string ChoosePolicyFile(const std::string& named, const Path& root) {
  const Path usual = std::filesystem::proximate(root / kUsualPolicyFile);
  return named.empty() && std::filesystem::exists(usual) ? usual.string() : named;
}

RunSettings SettingsOf(Policy policy, const PairingOptions& options) {
  if (!options.filter.empty()) policy.filter = Pattern(options.filter).Text();
  if (!options.build.empty()) policy.build = options.build;
  if (!options.exclude.empty()) policy.exclude = Pattern(options.exclude).Text();
  if (!options.programs.empty()) policy.programs = options.programs;
  if (!options.arguments.empty()) policy.arguments = options.arguments;
  policy.timeout_seconds = options.timeout_s.value_or(policy.timeout_seconds);
  return {std::move(policy), options.preset,    options.budget_s,
          options.jobs,      MethodOf(options), ParseShard(options.shard)};
}

Recipe RecipeOf(const Policy& policy) {
  // Outside the tree, both sides would be one and the same program.
  const auto is_outside = [](const std::string& pattern) {
    const Path program = Path(pattern).lexically_normal();
    return program.empty() || program.is_absolute() || *program.begin() == "..";
  };
  if (policy.programs.empty() || std::ranges::any_of(policy.programs, is_outside)) {
    throw UserError(fmt::format(
        "name the benchmark program by its path from the repository's root, such as build/bench, "
        "with --program or as \"program\" in {}",
        kUsualPolicyFile));
  }
  const std::string with_cmake =
      "cmake -S . -B build -DCMAKE_BUILD_TYPE=Release && "
      "cmake --build build --parallel \"$(getconf _NPROCESSORS_ONLN)\"";
  return {policy.build.empty() ? with_cmake : policy.build, policy.programs, policy.data};
}

Build BuildOf(std::string label, const Path& program, const Policy& policy, const Path& root) {
  // A bare name is a file here if there is one, and is looked for on PATH if not.
  const bool here = !program.has_parent_path() && std::filesystem::exists(program);
  Path file = here ? "." / program : program;
  if (!policy.directory.empty() && file.has_parent_path()) file = std::filesystem::absolute(file);
  if (!policy.directory.empty() && !std::filesystem::is_directory(root / policy.directory))
    throw UserError(
        fmt::format("the policy's directory, {}, does not exist", Shown(root / policy.directory)));
  return {std::move(label),
          {.file = file,
           .arguments = policy.arguments,
           .timeout_s = policy.timeout_seconds,
           .folder = policy.directory.empty() ? root : root / policy.directory,
           .variables = policy.environment}};
}

std::vector<Path> RequirePrograms(const Path& root, const std::vector<std::string>& patterns) {
  for (const std::string& pattern : patterns) {
    if (!ProgramsIn(root, {pattern}).empty()) continue;
    throw UserError(fmt::format("'{}' names no executable file{}", Printable(pattern),
                                root == "." ? "" : " in " + Shown(root)));
  }
  return ProgramsIn(root, patterns);
}

std::vector<ProgramPair> PairPrograms(const Tree& base, const Tree& now, const Policy& policy) {
  // A program stays gated if only the change's policy leaves it out.
  const auto programs_of = [&](const Tree& tree) {
    std::vector<Path> files = ProgramsIn(tree.root, tree.programs);
    for (const Path& file :
         ProgramsIn(base.root, policy.base ? policy.base->programs : std::vector<std::string>())) {
      if (std::ranges::count(files, file) == 0 && !ProgramsIn(tree.root, {file}).empty())
        files.push_back(file);
    }
    return files;
  };
  const std::vector<Path> before = programs_of(base);
  // A program that a pattern no longer finds is missing, but a pattern that neither side knows is a
  // mistake.
  for (const std::string& pattern : now.programs) {
    if (ProgramsIn(base.root, {pattern}).empty()) RequirePrograms(now.root, {pattern});
  }
  const std::vector<Path> after = programs_of(now);
  const auto side = [&](const Tree& tree, const std::vector<Path>& files, const Path& file) {
    if (std::ranges::count(files, file) == 0) return Build{tree.label, {}};
    const Path root = std::filesystem::absolute(tree.root);
    Build build = BuildOf(tree.label, root / file, policy, root);
    if (tree.is_built_by_gate) build.tree = root;
    return build;
  };
  if (before.size() == 1 && after.size() == 1)
    return {{after[0].filename(), side(base, before, before[0]), side(now, after, after[0])}};
  std::vector<Path> files = after;
  std::ranges::copy_if(before, std::back_inserter(files),
                       [&](const Path& file) { return std::ranges::count(after, file) == 0; });
  const std::vector<std::string> names = NamesOfPrograms(files);
  std::vector<ProgramPair> pairs;
  for (size_t i = 0; i < files.size(); ++i)
    pairs.push_back({names[i], side(base, before, files[i]), side(now, after, files[i])});
  return pairs;
}

}  // namespace spikebench
