#include "tool/sample/batch.h"

#include <algorithm>
#include <ranges>
#include <set>

namespace spikebench {
namespace {

// A GPU's own timer does not see the host's noise, and its clock moves both ways. So its sample is
// the median over at least 50 ms.
constexpr int kSlicesOnGpu = 7;
constexpr double kSliceSecondsOnGpu = 0.008;

std::string VariableOf(const Row& row, const NextRound& next) {
  const std::vector<std::string>& variables = row.sides[1].benchmark.first_variables;
  const size_t sample = next.seats == Seats::kNew ? next.sample.value_or(SIZE_MAX) : SIZE_MAX;
  return sample < variables.size() ? variables[sample] : "";
}

// The wanted rows, those that a filter cannot tell from them, and those that run before them.
std::vector<size_t> RowsOfSeat(const Plan& plan, const std::vector<RowState>& states,
                               const std::vector<size_t>& wanted, size_t side) {
  const auto invocation = [&](size_t row) -> const Invocation& {
    return plan.rows[row].sides[side];
  };
  std::vector<size_t> of_build;
  for (size_t row = 0; row < plan.rows.size(); ++row) {
    if (invocation(row).runs && invocation(row).build == invocation(wanted.front()).build)
      of_build.push_back(row);
  }
  std::ranges::stable_sort(of_build, {},
                           [&](size_t row) { return invocation(row).benchmark.position; });
  std::set<std::string> names;
  for (const size_t row : wanted) names.insert(invocation(row).benchmark.registered_name);
  const SamplingMode& mode = states[wanted.front()].next.mode;
  std::vector<size_t> rows;
  size_t bytes = 0;
  for (const size_t row : wanted) bytes += BytesInAFilter(invocation(row).benchmark);
  // Of more than a command line can name, the nearest are kept.
  for (const size_t row : std::views::reverse(of_build)) {
    const ListedBenchmark& benchmark = invocation(row).benchmark;
    if (!names.contains(benchmark.registered_name)) {
      const bool may_run = states[row].safe_length_s[side] >= mode.length_s &&
                           (mode.sharing == Sharing::kApart || !states[row].runs_apart);
      if (rows.empty() || !mode.in_order || !may_run || bytes > kMostBytesOfNames) continue;
      bytes += BytesInAFilter(benchmark);
    }
    rows.push_back(row);
  }
  return {rows.rbegin(), rows.rend()};
}

RoundSeat MakeSeat(const Round& round, const Row& first, size_t side,
                   const std::vector<size_t>& rows) {
  const SamplingMode& mode = round.mode;
  const Build& build = *first.sides[side].build;
  RoundSeat seat{side, rows, build.program};
  // A failure is first met in the program that its author can run.
  if (!build.layouts.empty() && !mode.is_probe && mode.sharing != Sharing::kTraced)
    seat.program = build.layouts[round.layout % build.layouts.size()];
  Request& request = seat.request;
  request.layout = round.layout;
  for (const size_t row : rows)
    request.benchmarks.push_back(round.plan->rows[row].sides[side].benchmark);
  if (mode.length_s < kPlainRunSeconds) request.min_time_s = mode.length_s;
  if (first.IsSelfContained() && !mode.is_probe)
    request.repetitions = first.sides[1].benchmark.slices;
  if (first.sides[1].benchmark.on_gpu) {
    request.repetitions = kSlicesOnGpu;
    request.min_time_s = kSliceSecondsOnGpu;
  }
  if (mode.cores != Cores::kAll) request.core = round.core;
  request.count_threads = mode.is_probe && !first.IsSelfContained();
  request.pauses = mode.sharing == Sharing::kTogether || mode.sharing == Sharing::kAlternating;
  // A call that was first bound lazily can be predicted worse ever after: in half of its processes,
  // a loop over expf took 25% longer. A program that cannot bind at once fails, and then runs
  // apart.
  if (request.pauses && !mode.is_probe)
    seat.program.variables.insert(seat.program.variables.begin(), "LD_BIND_NOW=1");
  return seat;
}

}  // namespace

bool CanShareARound(const Row& a, const NextRound& of_a, const Row& b, const NextRound& of_b) {
  const SamplingMode& mode = of_a.mode;
  // Starting a GPU's driver takes longer than timing a kernel.
  const bool holds_several = a.IsSelfContained()
                                 ? a.sides[1].benchmark.on_gpu && b.sides[1].benchmark.on_gpu
                                 : mode.sharing != Sharing::kApart || mode.in_order;
  // In a probe, a benchmark that the base lacks runs among those that it has.
  const bool have_same_seats =
      of_a.seats == of_b.seats || (mode.is_probe && of_a.seats == Seats::kBoth && !b.sides[0].runs);
  return holds_several && mode == of_b.mode && have_same_seats &&
         a.sides[1].build == b.sides[1].build &&
         (!b.sides[0].runs || of_a.seats == Seats::kNew || a.sides[0].build == b.sides[0].build) &&
         a.sides[1].benchmark.arguments == b.sides[1].benchmark.arguments &&
         VariableOf(a, of_a) == VariableOf(b, of_b);
}

Round MakeRound(const Plan& plan, const std::vector<RowState>& states,
                const std::vector<size_t>& wanted, int core, size_t layout, std::mt19937& random) {
  const Row& first = plan.rows[wanted.front()];
  const NextRound& next = states[wanted.front()].next;
  Round round{
      .plan = &plan, .layout = layout, .mode = next.mode, .first = random() % 2, .core = core};
  for (const size_t side : SidesOf(next.seats))
    round.seats.push_back(MakeSeat(round, first, side, RowsOfSeat(plan, states, wanted, side)));
  if (const std::string variable = VariableOf(first, next); !variable.empty())
    round.seats.back().program.variables.push_back(variable);
  return round;
}

}  // namespace spikebench
