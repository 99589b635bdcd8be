// The benchmarks that a preset, a filter and a list of sizes select.
#pragma once

#include "catalogue/catalogue.h"
#include "support/pattern.h"

namespace spikebench {

// Changes when a benchmark's name comes to mean other work, which makes old times incomparable.
inline constexpr int kWorkloadVersion = 1;

inline std::vector<std::string> PresetNames() { return {"quick", "study", "full"}; }

struct Selection {
  std::string preset{};         // Empty for every benchmark.
  std::string filter{};         // An unanchored extended regular expression.
  std::vector<size_t> sizes{};  // Replace the usual sizes.
};

// Reads "576,9216". Throws UserError.
std::vector<size_t> ParseSizes(std::string_view text);

class Selector {
 public:
  // The catalogue must outlive it. Throws UserError for an unknown preset or a wrong filter.
  Selector(const Catalogue& catalogue, Selection selection);

  // This also works on a stored row whose benchmark is gone. Other programs' rows have no `id`.
  [[nodiscard]] bool Includes(const std::string& name, const std::optional<BenchmarkId>& id) const;

 private:
  const Catalogue& catalogue_;
  Selection selection_;
  Pattern filter_;
};

inline bool MeasuresItsKernel(const BenchmarkCase& benchmark) {
  return benchmark.kernel != nullptr && benchmark.kernel->id == benchmark.id.kernel;
}

// A benchmark can be tuned if its kernel has settings and its name fixes none of them.
bool IsTunable(const BenchmarkCase& benchmark);

// Includes the cases that cannot run here. Throws UserError for a wrong or empty selection.
std::vector<BenchmarkCase> SelectCases(const Catalogue& catalogue, const Selection& selection);

// Returns the cases that can run. Throws UserError if none can, or if a population whose size was
// asked for does not fit in memory.
std::vector<BenchmarkCase> RunnableCases(const std::vector<BenchmarkCase>& cases,
                                         const Selection& selection);

}  // namespace spikebench
