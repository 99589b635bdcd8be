#include <fmt/format.h>

#include "support/text.h"
#include "tool/commands/commands.h"
#include "tool/commands/gate_options.h"
#include "tool/commands/verdict_options.h"
#include "tool/plan/policy_file.h"
#include "tool/plan/samples_file.h"
#include "tool/programs/program_cache.h"
#include "tool/results/machine.h"
#include "tool/results/several_programs.h"
#include "tool/sample/sampler.h"
#include "tool/verdict/judge.h"
#include "tool/verdict/shards.h"

namespace spikebench {
namespace {

struct GateOptions {
  std::string base;
  std::string now;
  std::string against;
  bool merge_base = false;
  std::string base_policy;
  std::vector<std::string> merge;
  PairingOptions gate;
  VerdictOptions verdict;
};

constexpr BothSides<const char*> kFilesOfSides = {"base.json", "new.json"};

void WriteSides(const Plan& plan, const std::vector<JudgedPart>& parts,
                const VerdictOptions& options) {
  for (size_t side = 0; side < 2 && !options.out.empty(); ++side) {
    std::vector<Results> programs;
    for (size_t i = 0; i < parts.size(); ++i) {
      if (plan.parts[i].is_gpu_code) continue;
      programs.push_back(parts[i].sides[side]);
      std::erase_if(programs.back().benchmarks,
                    [](const Benchmark& row) { return row.has_only_a_count; });
      if (parts.size() > 1) programs.back().context[kProgramKey] = {plan.parts[i].name};
    }
    WritePublishedResults(Path(options.out) / kFilesOfSides[side],
                          JoinPrograms(std::move(programs)));
  }
}

class GateCall {
 public:
  GateCall(const GateOptions& options, const Path& root)
      : options_(options.gate),
        verdict_(options.verdict),
        is_policy_named_(!verdict_.policy.empty()) {
    verdict_.policy = ChoosePolicyFile(verdict_.policy, root);
    settings_ = SettingsOf(LoadPolicy(verdict_, Policy().threshold), options.gate);
    if (!verdict_.out.empty()) RequireWritable(Path(verdict_.out) / "verdict.json");
    if (!options.base_policy.empty())
      HoldTo(ParsePolicy(ReadFile(options.base_policy), Shown(options.base_policy)));
  }

  [[nodiscard]] const Policy& Rules() const { return settings_.policy; }
  [[nodiscard]] std::string PolicyFile() const {
    return verdict_.policy.empty() ? kUsualPolicyFile : verdict_.policy;
  }

  // The call's own options go for both policies.
  void HoldTo(Policy base) {
    edits_ = DescribeEdits(base, LoadPolicy({.policy = verdict_.policy}, Policy().threshold));
    if (!verdict_.threshold.empty()) {
      base.threshold = settings_.policy.threshold;
      base.sets_threshold = true;
    }
    HoldToBase(settings_.policy, SettingsOf(std::move(base), options_).policy);
  }

  // A file that git does not know, and that the call names, is the user's choice and no part of the
  // change.
  void HoldToCommit(const Repository& repository, const std::string& commit) {
    const Path usual = repository.Root() / kUsualPolicyFile;
    const Path file = verdict_.policy.empty() ? usual : std::filesystem::absolute(verdict_.policy);
    std::optional<std::string> text = repository.FileAt(commit, file);
    if (!text && is_policy_named_ &&
        !TryGit(repository.Root(), {"ls-files", "--error-unmatch", "--", file}))
      return;
    if (!text) text = repository.FileAt(commit, usual);
    try {
      HoldTo(ParsePolicy(text.value_or("{}"), "the base's policy"));
    } catch (const UserError& error) {
      // A change that mends a broken policy must still be able to pass.
      HoldTo(Policy());
      edits_.insert(edits_.begin(),
                    fmt::format("- a policy that cannot be read: {}", error.what()));
    }
  }

  // Without `commits`, shards know each other by their programs' bytes.
  [[nodiscard]] int Run(const std::vector<ProgramPair>& programs,
                        const std::string& commits = "") const {
    const SteadyClock::time_point limit = SecondsFromNow(settings_.budget_s.value_or(1e9));
    RecordedRun run{PlanTwoBuilds(programs, settings_)};
    Plan& plan = run.plan;
    plan.policy_file = PolicyFile();
    plan.policy_edits = edits_;
    plan.subject = commits;
    for (size_t i = 0; i < programs.size() && commits.empty() && plan.shard.count > 1; ++i)
      plan.subject +=
          FingerprintOf(programs[i].base.program) + FingerprintOf(programs[i].now.program);
    run.log = Measure(plan, settings_);
    const std::vector<JudgedPart> parts = JudgeParts(plan, run.log);
    Comparison comparison = Combine(plan, parts);
    DiagnoseAndRecord(run, comparison, verdict_, limit);
    WriteSides(plan, parts, verdict_);
    return Conclude(std::move(comparison), verdict_, {});
  }

 private:
  PairingOptions options_;
  VerdictOptions verdict_;
  bool is_policy_named_;
  RunSettings settings_;
  std::vector<std::string> edits_;
};

int GatePrograms(const GateOptions& options) {
  const GateCall call(options, ".");
  const Policy& policy = call.Rules();
  if (!std::filesystem::is_directory(options.base) || !std::filesystem::is_directory(options.now))
    return call.Run({{"", BuildOf(options.base, options.base, policy),
                      BuildOf(options.now, options.now, policy)}});
  if (policy.programs.empty())
    throw UserError("with two folders, name the programs in them with --program");
  return call.Run(PairPrograms({options.base, options.base, policy.programs, false},
                               {options.now, options.now, policy.programs, false}, policy));
}

// Both sides are built alike if they can be. A change that renames a program, or drops it from the
// build, leaves the base to be built its own way.
Tree BuiltBase(Builds& builds, const std::string& label, const std::string& commit,
               const Policy& policy) {
  const Policy& old = policy.base ? *policy.base : policy;
  const bool is_alike = old.programs.empty() || old.programs == policy.programs;
  std::optional<Tree> tree;
  try {
    tree = {label, builds.OfCommit(commit), policy.programs};
    const auto is_built = [&](const std::string& pattern) {
      return !ProgramsIn(tree->root, {pattern}).empty();
    };
    if (is_alike || old.build == policy.build || std::ranges::all_of(old.programs, is_built))
      return *tree;
  } catch (const UserError&) {
    if (is_alike) throw;
  }
  try {
    builds.Follow(RecipeOf({.build = old.build, .programs = old.programs, .data = policy.data}));
    return {label, builds.OfCommit(commit), old.programs};
  } catch (const UserError&) {
    if (!tree) throw;
    return *tree;
  }
}

int GateAgainstCommit(const GateOptions& options) {
  const Repository repository;
  GateCall call(options, repository.Root());
  Builds builds(repository, RecipeOf(call.Rules()));
  std::string commit =
      InCi() ? repository.ResolveOnRemote(options.against) : repository.Resolve(options.against);
  if (options.merge_base) commit = repository.MergeBase(commit);
  if (InCi() && commit == repository.Resolve("HEAD") &&
      TryGit(repository.Root(), {"--no-optional-locks", "diff", "--quiet", "HEAD"})) {
    throw UserError(
        fmt::format("the base, {}, is the commit under test, so nothing would be compared. Name "
                    "the commit before the change, such as HEAD^ or the target branch",
                    Printable(repository.Describe(commit))));
  }
  if (options.base_policy.empty()) call.HoldToCommit(repository, commit);
  const std::string commits =
      options.gate.shard.empty() ? commit : commit + ".." + repository.State();
  // The working tree is copied first, so the user can go on editing.
  const Tree now{"The working tree", builds.OfWorkingTree(), call.Rules().programs};
  return call.Run(PairPrograms(BuiltBase(builds, repository.Describe(commit), commit, call.Rules()),
                               now, call.Rules()),
                  commits);
}

// The shards stopped measuring once their own rules were met, so only those can judge them.
void RequireSameRules(const VerdictOptions& given, const Policy& recorded) {
  Policy asked = LoadPolicy(given, recorded.threshold);
  if (recorded.base) HoldToBase(asked, *recorded.base);
  asked.filter = recorded.filter;
  asked.exclude = recorded.exclude;
  if (given.policy.empty() ? asked.threshold == recorded.threshold : HaveSameRules(asked, recorded))
    return;
  throw UserError(
      "the shards were measured under another policy or threshold; leave those out, or give them "
      "to each shard");
}

int MergeFolders(const GateOptions& options) {
  std::vector<Shard> shards;
  std::vector<std::string> unread;
  for (const Path folder : options.merge) {
    try {
      shards.push_back({Shown(folder), ReadSamples(folder / kSamplesFile)});
    } catch (const UserError& error) {
      unread.emplace_back(error.what());
    }
  }
  if (shards.empty()) throw UserError("there is no shard to merge: " + Join(unread, "; "));
  RecordedRun run = MergeShards(shards);
  std::ranges::move(unread, std::back_inserter(run.plan.gaps));
  RequireSameRules(options.verdict, run.plan.policy);
  const std::vector<JudgedPart> parts = JudgeParts(run.plan, run.log);
  if (!options.verdict.out.empty())
    WriteSamples(Path(options.verdict.out) / kSamplesFile, run.plan, run.log);
  WriteSides(run.plan, parts, options.verdict);
  return Conclude(Combine(run.plan, parts), options.verdict, {});
}

int Gate(const GateOptions& options) {
  for (const Path folder : options.merge) {
    if (!options.verdict.out.empty())
      RequireNotAnInput(Path(options.verdict.out) / kSamplesFile, {folder / kSamplesFile});
  }
  RemoveOldReports(options.verdict, {kFilesOfSides[0], kFilesOfSides[1], kSamplesFile});
  if (!options.merge.empty()) {
    if (options.gate == PairingOptions() &&
        (options.base + options.against + options.base_policy).empty() && !options.merge_base)
      return MergeFolders(options);
    throw UserError(
        "--merge measures nothing, so give the programs and their options to each shard instead");
  }
  if (!options.against.empty() && options.base.empty()) return GateAgainstCommit(options);
  if (options.against.empty() && !options.now.empty() && !options.merge_base)
    return GatePrograms(options);
  throw UserError(
      "give either two programs or --against REF, or --merge DIR...; see `spikebench gate --help`");
}

}  // namespace

void AddGate(Command& program) {
  Command command = program.Subcommand(
      "gate", "Measure two builds of any Google Benchmark program in pairs",
      {"spikebench gate old/bench new/bench", "spikebench gate --against HEAD --filter wilson/simd",
       "spikebench gate --against origin/main --merge-base --build 'make bench' --program bench",
       "spikebench gate --against origin/main --shard 1/4 --out shard-1",
       "spikebench gate --merge shard-*"});
  GateOptions& options = command.Runs(Gate);
  command.Add("BASE_PROGRAM", options.base, "The program before the change, or a folder of them");
  command.Add("NEW_PROGRAM", options.now, "The program after it");
  command.Add("--against REF", options.against,
              "Build this commit and the working tree, and gate those");
  command.Flag("--merge-base", options.merge_base, "Use the commit where HEAD's line left REF's");
  AddPairingOptions(command, options.gate);
  AddMethodOption(command, options.gate,
                  "Compare times in pairs (default), instructions, or times taken apart");
  AddShardOption(command, options.gate);
  command.Add("--merge DIR...", options.merge,
              "Give one verdict from the --out folders of all shards");
  AddVerdictOptions(command, options.verdict, Policy().threshold);
  command.Add("--base-policy FILE", options.base_policy,
              "The policy before the change (default: that of --against's commit)");
  command.WarnOfNoEffect({"--build"}, "without --against", [&] { return !options.base.empty(); });
  command.WarnOfNoEffect({"--program"}, "on two programs", [&] {
    return !options.base.empty() && !std::filesystem::is_directory(options.base);
  });
}

}  // namespace spikebench
