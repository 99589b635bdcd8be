#include "tool/sample/batch.h"

#include <algorithm>
#include <set>

namespace spikebench {
namespace {

constexpr size_t kMostPadding = 512;

// A GPU's own timer does not see the host's noise, and its clock moves both ways. So its sample is
// the median over at least 50 ms.
constexpr int kSlicesOnGpu = 7;
constexpr double kSliceSecondsOnGpu = 0.008;

std::string VariableOf(const Row& row, const NextRound& next) {
  const std::vector<std::string>& variables = row.sides[1].benchmark.first_variables;
  const size_t sample = next.seats == Seats::kNew ? next.sample.value_or(SIZE_MAX) : SIZE_MAX;
  return sample < variables.size() ? variables[sample] : "";
}

// Adds the rows that run before the wanted ones, and those that a filter cannot tell from them.
std::vector<size_t> WithCompanions(const Plan& plan, const std::vector<RowState>& states,
                                   const std::vector<size_t>& wanted) {
  const Row& first = plan.rows[wanted.front()];
  const SamplingMode& mode = states[wanted.front()].next.mode;
  std::set<std::string> names;
  for (const size_t row : wanted) names.insert(plan.rows[row].sides[1].benchmark.registered_name);
  const size_t last = std::ranges::max(wanted);
  std::vector<size_t> rows;
  size_t bytes = 0;
  for (size_t i = 0; i < plan.rows.size(); ++i) {
    const Invocation& now = plan.rows[i].sides[1];
    const bool comes_before = mode.in_order && i < last &&
                              states[i].safe_length_s >= mode.length_s &&
                              (mode.sharing == Sharing::kApart || !states[i].runs_apart);
    if (now.build != first.sides[1].build || !now.runs ||
        !(comes_before || names.contains(now.benchmark.registered_name)))
      continue;
    bytes += now.benchmark.registered_name.size() + 3;
    if (bytes > kMostBytesOfNames && i > wanted.front()) break;
    rows.push_back(i);
  }
  // Of more than a command line can name, the nearest are kept.
  auto kept = rows.begin();
  for (; bytes > kMostBytesOfNames && *kept != wanted.front(); ++kept)
    bytes -= plan.rows[*kept].sides[1].benchmark.registered_name.size() + 3;
  return {kept, rows.end()};
}

RoundSeat MakeSeat(const Round& round, const Row& first, size_t side, std::vector<size_t> rows) {
  const auto invocation = [&](size_t row) -> const Invocation& {
    return round.plan->rows[row].sides[side];
  };
  std::erase_if(rows, [&](size_t row) {
    return !invocation(row).runs || invocation(row).build != first.sides[side].build;
  });
  std::ranges::stable_sort(rows, {},
                           [&](size_t row) { return invocation(row).benchmark.position; });
  const SamplingMode& mode = round.mode;
  RoundSeat seat{side, rows, first.sides[side].build->program};
  Request& request = seat.request;
  for (const size_t row : rows) request.benchmarks.push_back(invocation(row).benchmark);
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
                const std::vector<size_t>& wanted, int core, std::mt19937& random) {
  const Row& first = plan.rows[wanted.front()];
  const NextRound& next = states[wanted.front()].next;
  const std::vector<size_t> rows = WithCompanions(plan, states, wanted);
  Round round{.plan = &plan, .mode = next.mode, .first = random() % 2, .core = core};
  if (next.seats != Seats::kNew) round.seats.push_back(MakeSeat(round, first, 0, rows));
  round.seats.push_back(MakeSeat(round, first, next.seats == Seats::kBaseTwice ? 0 : 1, rows));
  // Newer libraries turn address randomisation off, and one stack alignment would favour one side.
  for (RoundSeat& seat : round.seats) seat.request.padding = random() % kMostPadding;
  if (const std::string variable = VariableOf(first, next); !variable.empty())
    round.seats.back().program.variables.push_back(variable);
  return round;
}

}  // namespace spikebench
