#include "bench/reference_turns.h"

#include <gtest/gtest.h>

#include "support/references.h"
#include "tests/kernels/cpu_catalogue.h"
#include "tests/kernels/forwarding_kernel.h"

namespace spikebench {
namespace {

class KernelWithOwnTime final : public ForwardingKernel {
 public:
  KernelWithOwnTime(std::unique_ptr<Kernel> inner, double step_s)
      : ForwardingKernel(std::move(inner)), step_s_(step_s) {}

  std::optional<double> AdvanceTimed(int steps) override { return steps * step_s_; }

 private:
  double step_s_;
};

// The parent, scalar/soa, takes another number of steps in an iteration.
TEST(ReferenceTurns, GiveTheSpeedOverTheParents) {
  Catalogue catalogue = CpuCatalogue();
  for (KernelRecord& kernel : catalogue.kernels) {
    const double step_s = kernel.name == "wilson/scalar/soa/f32" ? 7e-4 : 1e-4;
    kernel.make = [make = kernel.make, step_s](const KernelSetup& setup) {
      return std::make_unique<KernelWithOwnTime>(make(setup), step_s);
    };
  }
  const BenchmarkCase vector =
      SelectCases(catalogue, {.filter = "^step/wilson/simd/vector/f32/n:576$"}).at(0);
  const std::map<std::string, double> counters =
      MeasureReferences(catalogue, vector, *vector.make(vector.tuning), false, "");
  EXPECT_NEAR(counters.at(kGain), 7, 1e-9);
  EXPECT_NEAR(counters.at(kGainNoise), 0, 1e-9);
}

}  // namespace
}  // namespace spikebench
