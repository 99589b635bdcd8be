// The suite's kernels in a run, each with what its optimisation is worth.
#pragma once

#include "tool/explain/roofline.h"
#include "tool/verdict/gain.h"

namespace spikebench {

struct RungResult {
  const Benchmark* benchmark = nullptr;
  BenchmarkId id;
  double updates_per_ns = 0;  // Of the quickest process, which other programs disturbed least.
  std::string parent{};       // BACKEND/VARIANT
  std::string change{};
  std::optional<Ratio> gain{};
  // Over scalar/naive at this size. A step that lacks it there takes it at the nearest size.
  std::optional<double> speed_up{};
  std::optional<double> drift_ms{};  // Of this kernel, at whichever size it was measured.
  double intensity = 0;
  std::optional<Roof> roof{};

  [[nodiscard]] std::string Rung() const { return id.kernel.backend + "/" + id.kernel.variant; }
  [[nodiscard]] double ShareOfRoof() const {
    return roof ? roof->least_ns / Quickest(*benchmark).real_ns : 0;
  }
};

// They point into `results`.
std::vector<RungResult> RungsOf(const Results& results, const Ceilings& ceilings);

// The step workload's rows without an axis, in float32 unless the run has only float64.
std::vector<RungResult> MainSteps(std::vector<RungResult> rungs);

}  // namespace spikebench
