#include "tool/explain/diagnosis.h"

#include <algorithm>

#include "support/terminal.h"
#include "support/text.h"
#include "tool/sample/counting.h"
#include "tool/verdict/by_counts.h"

namespace spikebench {
namespace {

// The worst benchmarks come first, so these are the ones that get their causes.
constexpr double kMostSecondsOfDiagnosis = 180;

}  // namespace

std::vector<BothSides<InstructionCount>> CountBothSides(const std::vector<Row>& rows,
                                                        SteadyClock::time_point limit) {
  std::vector<CountRequest> requests;
  for (const Row& row : rows) {
    for (const Invocation& side : row.sides) {
      requests.push_back(
          {.program = side.build->program, .benchmark = side.benchmark, .simulate = true});
      requests.back().iterations = side.benchmark.slices > 0 ? 1 : 0;
      // A rough count can still name a function, but not that of a namesake.
      if (side.benchmark.name == side.benchmark.registered_name)
        requests.back().benchmark.why_uncounted.clear();
    }
  }
  const std::vector<std::vector<InstructionCount>> runs =
      InstructionCounter().CountRuns(requests, limit);
  std::vector<BothSides<InstructionCount>> counts;
  for (size_t i = 0; i < runs.size(); i += 2) {
    const size_t shared = std::min(runs[i].size(), runs[i + 1].size()) - 1;
    counts.push_back({runs[i][shared], runs[i + 1][shared]});
  }
  return counts;
}

void DiagnoseSlower(const Plan& plan, std::vector<Finding>& findings,
                    SteadyClock::time_point limit) {
  std::vector<Finding*> to_count;
  std::vector<Row> rows;
  for (Finding& finding : findings) {
    if (finding.change != Change::kSlower) continue;
    const BothSides<Invocation>& sides = plan.rows[finding.row].sides;
    for (const size_t side : {0U, 1U}) {
      if (sides[side].runs)
        finding.diagnosis.rerun[side] =
            CommandFor(sides[side].build->program, sides[side].benchmark);
    }
    if (finding.diagnosis.new_instructions || finding.accepted) continue;
    if (!sides[0].runs) {
      finding.diagnosis.why = {
          "Its cause cannot be named without the base's program or its counts."};
      continue;
    }
    if (finding.runs_avx512) {
      finding.diagnosis.why = {
          "Its instructions were not counted, as Valgrind cannot run its AVX-512 code."};
      continue;
    }
    to_count.push_back(&finding);
    rows.push_back({sides});
  }
  if (to_count.empty()) return;
  if (WhyCannotCount().empty())
    PrintMessage("Looking for the causes of " + CountOf(rows.size(), "slowdown") +
                 " under Valgrind.");
  const std::vector<BothSides<InstructionCount>> counts =
      CountBothSides(rows, std::min(limit, SecondsFromNow(kMostSecondsOfDiagnosis)));
  for (size_t i = 0; i < to_count.size(); ++i) {
    Diagnosis diagnosis =
        Diagnose(counts[i][0], counts[i][1], to_count[i]->ratio.value_or(Ratio()).value);
    diagnosis.rerun = to_count[i]->diagnosis.rerun;
    to_count[i]->diagnosis = std::move(diagnosis);
  }
}

}  // namespace spikebench
