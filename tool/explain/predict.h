// Three models of a time, from counted work and ceilings alone. docs/performance.md gives each.
#pragma once

#include "tool/explain/demand.h"
#include "tool/explain/machine_ceilings.h"

namespace spikebench {

// One product of Fitness: how much the application needs, times what the architecture charges.
struct Cost {
  std::string resource;
  double time_ns = 0;
};

struct Prediction {
  double roofline_ns = 0;
  double fitness_ns = 0;
  double many_core_ns = 0;
  std::vector<Cost> costs;            // Always the same resources in the same order.
  std::vector<std::string> unknowns;  // Costs that the ceilings lack, and that the times leave out.

  // Lines in flight for each core, by the many-core model. With the first, waiting would hide
  // behind the work; past the second, the memory is saturated. 0 without a latency.
  double threads_needed = 0;
  double threads_served = 0;
};

// Returns nothing if the ceilings lack a peak or a bandwidth.
std::optional<Prediction> Predict(const Demand& demand, const Ceilings& ceilings);

const Cost& LimitOf(const Prediction& prediction);

struct HidingPoint {
  double streams = 0;
  double measured_ns = 0;
  double predicted_ns = 0;
};

// The many-core model against the `ceiling/hiding` sweep.
struct Hiding {
  double work_ns = 0;
  double latency_ns = 0;
  std::vector<HidingPoint> points;
  double measured_knee = 0;  // The fewest streams that come within 15% of the best time.
};

std::optional<Hiding> TestHiding(const Processor& processor);

}  // namespace spikebench
