// Compiles every design for every instruction set, and picks among them at run time.
#include <cstring>
#include <limits>

#include "kernels/ladders.h"
#include "kernels/model_text.h"
#include "kernels/scalar/sweep_kernel.h"
#include "simd/designs.h"
#include "simd/targets.h"
#include "support/host.h"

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

template <class Real>
std::span<const simd::CompiledDesign<Real>> DesignsFor(int64_t target) {
  return SPIKEBENCH_FOR_TARGET(target, kCompiledDesigns<Real>);
}

// A record describes its design as the machine's best instruction set has it.
template <class Real>
void AddLadder(const Model& model, std::vector<KernelRecord>& records) {
  const auto designs = DesignsFor<Real>(ChooseTarget(""));
  for (size_t i = 0; i < designs.size(); ++i) {
    if (designs[i].sweep == nullptr) continue;
    KernelRecord record = MakeRecord(model, kSimd, designs[i].rung, kPrecisionOf<Real>);
    record.rates = designs[i].design.rates;
    record.fuses_steps = designs[i].design.order == simd::Order::kTiles ||
                         designs[i].design.order == simd::Order::kRegisters;
    record.isas = UsableIsas();
    record.make = [&model, i](const KernelSetup& setup) {
      const auto& compiled = DesignsFor<Real>(ChooseTarget(setup.tuning.isa))[i];
      const SweepFunction<Real> unrolled =
          compiled.by_unroll.at(static_cast<size_t>(setup.tuning.unroll));
      const size_t vectors = unrolled != nullptr ? static_cast<size_t>(setup.tuning.unroll)
                                                 : compiled.design.vectors_per_trip;
      const auto bytes = static_cast<double>(setup.neurons * (Text::kVariables + 1) * sizeof(Real));
      const bool is_near = compiled.design.tunable && bytes <= CachesHere().bytes[1];
      return MakeSweepKernel<Real>(
          model, setup,
          {.sweep = unrolled != nullptr ? unrolled : compiled.sweep,
           .rates = compiled.design.rates,
           .prefetch_bytes = is_near ? 0 : compiled.design.prefetch_bytes,
           .updates_per_trip = compiled.design.splits ? 0 : vectors * compiled.design.lanes});
    };
    records.push_back(std::move(record));
  }
}

}  // namespace

template <>
std::vector<KernelRecord> SimdLadder<Text>(const Model& model) {
  std::vector<KernelRecord> records;
  AddLadder<float>(model, records);
  AddLadder<double>(model, records);
  return records;
}

}  // namespace spikebench
#endif
