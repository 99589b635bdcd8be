// Compiles every design for every instruction set, and picks among them at run time.
#include <cstring>
#include <limits>

#include "kernels/ladders.h"
#include "kernels/model_text.h"
#include "kernels/sweep_kernel.h"
#include "simd/designs.h"
#include "simd/targets.h"
#include "support/error.h"
#include "support/text.h"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/ladder.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
#include <hwy/contrib/math/math-inl.h>

HWY_BEFORE_NAMESPACE();
namespace spikebench::HWY_NAMESPACE {
#include "simd/vector.inc"
#include "kernels/model_text.inc"
#include "simd/sweep.inc"
}  // namespace spikebench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
// clang-format on

#if HWY_ONCE
namespace spikebench {
namespace {

using Text = SPIKEBENCH_MODEL;

template <class Real, class Design>
SweepFunction<Real> SweepFor([[maybe_unused]] int64_t target) {
#if HWY_TARGETS & HWY_AVX3
  if (target == HWY_AVX3) return N_AVX3::kSweep<Real, Design>;
#endif
#if HWY_TARGETS & HWY_AVX2
  if (target == HWY_AVX2) return N_AVX2::kSweep<Real, Design>;
#endif
  return HWY_STATIC_DISPATCH(kSweep)<Real, Design>;
}

int64_t ChooseTarget(const std::string& isa) {
  for (const int64_t target : UsableTargets()) {
    if (isa.empty() || isa == IsaName(target)) return target;
  }
  throw UserError("this machine cannot run the instruction set '" + Printable(isa) + "'; it has " +
                  Join(UsableIsas(), ", "));
}

template <class Real, class Design>
void AddDesign(const Model& model, std::vector<KernelRecord>& records) {
  if constexpr (simd::kApplies<Design, Text>) {
    KernelRecord record = MakeRecord(model, "simd", Design::kRung, kPrecisionOf<Real>);
    record.rates = Design::kRates;
    record.fuses_steps =
        Design::kOrder == simd::Order::kTiles || Design::kOrder == simd::Order::kRegisters;
    record.isas = UsableIsas();
    record.make = [&model](const KernelSetup& setup) {
      return MakeSweepKernel<Real>(model, setup,
                                   {.sweep = SweepFor<Real, Design>(ChooseTarget(setup.tuning.isa)),
                                    .needs_table = Design::kRates == RateMethod::kTable});
    };
    records.push_back(std::move(record));
  }
}

template <class... Design>
std::vector<KernelRecord> MakeLadder(const Model& model, std::tuple<Design...> /*designs*/) {
  std::vector<KernelRecord> records;
  (AddDesign<float, Design>(model, records), ...);
  (AddDesign<double, Design>(model, records), ...);
  return records;
}

}  // namespace

template <>
std::vector<KernelRecord> SimdLadder<Text>(const Model& model) {
  return MakeLadder(model, simd::Designs<(Text::kRates > 0)>());
}

}  // namespace spikebench
#endif
