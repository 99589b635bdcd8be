#include "tool/commands/profile_program.h"

#include <fmt/format.h>

#include <algorithm>

#include "support/terminal.h"
#include "support/text.h"
#include "tool/commands/commands.h"
#include "tool/commands/verdict_options.h"
#include "tool/explain/diagnosis.h"
#include "tool/render/function_profile.h"
#include "tool/sample/counting.h"
#include "tool/sample/sampler.h"
#include "tool/verdict/judge.h"

namespace spikebench {
namespace {

void KeepOnly(Build& side, const std::string& name) {
  side.listing = ListBenchmarks(side.program);
  if (!side.listing.breakdown.empty())
    throw KernelFailure(Shown(side.program.file) + " " + side.listing.breakdown);
  std::vector<std::string> names;
  for (const ListedBenchmark& benchmark : side.listing.benchmarks) names.push_back(benchmark.name);
  std::erase_if(side.listing.benchmarks,
                [&](const ListedBenchmark& one) { return one.name != name; });
  if (!side.listing.benchmarks.empty()) return;
  throw UserError(fmt::format("{} has no benchmark '{}'; did you mean '{}'?", Printable(side.label),
                              Printable(name), Printable(Nearest(name, names))));
}

FunctionProfile ProfileAlone(Build side, const std::string& name) {
  KeepOnly(side, name);
  const Benchmark row = MeasureAlone({.build = side}, 3).benchmarks.front();
  if (row.outcome != Outcome::kTimed)
    throw KernelFailure(Printable(name + " gave no time: " + row.message));
  FunctionProfile profile{
      {.name = name, .new_ns = MedianTimes(row, row, {DeclaredClock(name)}).new_ns}};
  ListedBenchmark& benchmark = side.listing.benchmarks.front();
  profile.finding.diagnosis.rerun[1] = CommandFor(side.program, benchmark);
  benchmark.why_uncounted.clear();
  profile.now = InstructionCounter()
                    .Count({{.program = side.program, .benchmark = benchmark, .simulate = true}})
                    .front();
  return profile;
}

FunctionProfile ProfileAgainstCommit(const ProgramProfileOptions& options,
                                     const PairingOptions& pairing) {
  const Repository repository;
  RunSettings settings = SettingsOf(
      LoadPolicy({.policy = ChoosePolicyFile("", repository.Root())}, Policy().threshold), pairing);
  settings.policy.exclude.clear();
  const std::string commit = repository.Resolve(options.against);
  Builds builds(repository, RecipeOf(settings.policy));
  const Tree now{"the working tree", builds.OfWorkingTree(), settings.policy.programs};
  ProgramPair pair =
      PairPrograms({repository.Describe(commit), builds.OfCommit(commit), now.programs}, now,
                   settings.policy)
          .front();
  for (Build* side : {&pair.base, &pair.now}) KeepOnly(*side, options.name);
  const Plan plan = PlanTwoBuilds({pair}, settings);
  FunctionProfile profile{Judge(plan, Measure(plan, settings)).findings.front(), pair.base.label};
  if (!profile.finding.ratio)
    throw KernelFailure(Printable(options.name + " gave no time: " + profile.finding.note));
  const BothSides<Invocation>& sides = plan.rows[profile.finding.row].sides;
  for (const size_t side : {0U, 1U})
    profile.finding.diagnosis.rerun[side] =
        CommandFor(sides[side].build->program, sides[side].benchmark);
  const BothSides<InstructionCount> counts =
      CountBothSides({{sides}}, SteadyClock::time_point::max()).front();
  profile.base = counts[0];
  profile.now = counts[0].absence.empty() ? counts[1] : counts[0];
  return profile;
}

}  // namespace

void AddProgramProfileOptions(Command& command, ProgramProfileOptions& options) {
  command.Add("--program PATH", options.program,
              "The Google Benchmark program that has the benchmark");
  command.Add("--argument TEXT", options.arguments, "Passed to that program; may be repeated");
  command.Add("--against REF", options.against, "Compare the working tree's with this commit's");
  command.Add("--build COMMAND", options.build, "With it: builds a tree, from its root");
  command.AddFormat(options.format);
  command.WarnOfNoEffect({"--build"}, "without --against", [&] { return options.against.empty(); });
  command.WarnOfNoEffect({"--argument"}, "without --program",
                         [&] { return options.program.empty(); });
}

int ProfileProgram(const ProgramProfileOptions& options) {
  if (options.program.empty()) throw UserError("name the benchmark's program with --program");
  const PairingOptions pairing{.filter = ExactPattern(options.name),
                               .build = options.build,
                               .programs = {options.program},
                               .arguments = options.arguments};
  const FunctionProfile profile =
      options.against.empty()
          ? ProfileAlone(BuildOf(options.program, options.program, SettingsOf({}, pairing).policy),
                         options.name)
          : ProfileAgainstCommit(options, pairing);
  PrintResult(options.format == "json" ? FunctionProfileAsJson(profile)
                                       : RenderFunctionProfile(profile));
  return 0;
}

void AddProfileOfPrograms(Command& program) {
  Command command = program.Subcommand(
      "profile", "Where a benchmark's instructions go, and what a change did to them",
      {"spikebench profile BM_Sort/1024 --program build/bench",
       "spikebench profile BM_Sort/1024 --program build/bench --against HEAD"});
  ProgramProfileOptions& options = command.Runs(ProfileProgram);
  command.Add("BENCHMARK", options.name, "The name of one benchmark").Required();
  AddProgramProfileOptions(command, options);
}

}  // namespace spikebench
