// This suite's selected benchmarks, as something to measure.
#pragma once

#include <string>
#include <vector>

#include "tool/plan/program_under_test.h"
#include "tool/suite/selection_options.h"

namespace spikebench {

struct SuiteOptions {
  SelectionOptions selection;
  std::string exclude{};
  std::string suite{};
  std::string tuning{};
  bool flush_l2 = false;
  std::vector<std::string> required{};  // Back ends.
  bool ladders = false;                 // Print them, in place of the overview.
  bool with_references = true;  // Measure each kernel in turns with its parent and its roofs.
};

// Throws UserError for a selection that is wrong or empty, or of which nothing can run here.
ProgramUnderTest SuiteUnderTest(const SuiteOptions& options);

// 0 processes are the selection's usual number. The causes of failures are printed.
Results MeasureSuite(const SelectionOptions& selection, int processes);

}  // namespace spikebench
